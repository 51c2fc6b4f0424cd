package models

import (
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// oldestPostgres is the first version with tcp_user_timeout, which [writerSettings] need.
const oldestPostgres = 12

// checkVersion refuses a server that is too old, before anything is written to it.
// A server that does not announce its version gets the benefit of the doubt.
func checkVersion(conn *pgconn.PgConn) error {
	var major int
	if _, err := fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &major); err == nil && major < oldestPostgres {
		return fmt.Errorf("the database runs Postgres %d, and handoff cannot work with one older than %d: upgrade it to 15 or later", major, oldestPostgres)
	}
	return nil
}
