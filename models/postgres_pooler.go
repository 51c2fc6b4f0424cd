package models

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

var errTransactionPooler = errors.New("database_url leads to a transaction pooler, such as PgBouncer with pool_mode = transaction, and the relay needs a session for LISTEN, locks and prepared statements; connect to Postgres directly, or use session pooling")

// checkSessions returns an error unless the server is new enough, and each connection
// has a server process to itself. It leaves no setting, lock or prepared statement for
// a pooler's other clients to inherit.
func checkSessions(ctx context.Context, config *pgconn.Config) error {
	ctx, cancel := context.WithTimeout(ctx, config.ConnectTimeout+writeTimeout)
	defer cancel()
	first, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return unreachable(err)
	}
	defer first.Close(ctx)
	if err := checkVersion(first); err != nil {
		return err
	}
	own, err := serverProcess(ctx, first)
	if err != nil || own == strconv.FormatUint(uint64(first.PID()), 10) {
		return err // a pooler announces a process id of its own making
	}
	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return unreachable(err)
	}
	defer second.Close(ctx)
	// A transaction pooler either gives both clients the process that was used last,
	// or moves each from one process to the next.
	for _, conn := range []*pgconn.PgConn{first, second, first, second, first} {
		process, err := serverProcess(ctx, conn)
		if err != nil {
			return err
		}
		if (process == own) != (conn == first) {
			return errTransactionPooler
		}
	}
	return nil
}

func serverProcess(ctx context.Context, conn *pgconn.PgConn) (string, error) {
	results, err := conn.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		return "", unreachable(err)
	}
	return string(results[0].Rows[0][0]), nil
}

func unreachable(err error) error {
	return fmt.Errorf("cannot reach the database: check database_url and that Postgres is running: %w", err)
}
