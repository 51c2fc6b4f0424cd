package models

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	defaultConnections = 17
	// minConnections is one for LISTEN, one reader and two writers, so that a write
	// that waits for a lock does not hold up all the others.
	minConnections = 4
	maxIdleTime    = 30 * time.Second
	// closeTimeout is how long a new connection waits for the one that it replaces
	// to close. A server that has gone silent would never let it.
	closeTimeout = 500 * time.Millisecond
)

// readerSettings stop Postgres from compiling a query that it takes to be costly,
// as that can add half a second to one that runs in a millisecond.
const readerSettings = "SET jit = off"

// writerSettings also keep a frozen relay from blocking the others for long.
//
// The server ends a session that is silent in a transaction, or that stops
// reading a result. By then lock_timeout has removed that relay's other
// transactions from the lock's queue, where each would have held it in turn.
// A live relay retries those: see [postgresDB.Write].
const writerSettings = readerSettings + "; SET idle_in_transaction_session_timeout = '6s'; SET tcp_user_timeout = '6s'; SET lock_timeout = '1s'"

// A pool keeps up to size connections, and closes those that are idle.
type pool struct {
	*sql.DB
	size int
}

func newPool(connector driver.Connector, size int) pool {
	p := pool{sql.OpenDB(connector), size}
	p.SetMaxOpenConns(size)
	p.SetMaxIdleConns(size)
	p.SetConnMaxIdleTime(maxIdleTime)
	return p
}

// reconnect closes the connections that are not in use.
func (p pool) reconnect() {
	p.SetMaxIdleConns(0)
	p.SetMaxIdleConns(p.size)
}

// A limitedConnector counts a connection until it is really closed. pgx closes an
// interrupted one in the background, after database/sql has stopped counting it.
type limitedConnector struct {
	driver.Connector
	slots chan struct{}
}

func newConnector(config *pgx.ConnConfig, size int, settings string) driver.Connector {
	configure := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, settings)
		return err
	})
	return limitedConnector{stdlib.GetConnector(*config, configure, stdlib.OptionShouldPing(failsPing)), make(chan struct{}, size)}
}

func (c limitedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	counted := false
	select {
	case c.slots <- struct{}{}:
		counted = true
	case <-time.After(closeTimeout):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		if counted {
			<-c.slots
		}
		return nil, err
	}
	closed := conn.(*stdlib.Conn).Conn().PgConn().CleanupDone()
	go func() {
		if !counted {
			select {
			case c.slots <- struct{}{}:
			case <-closed:
				return
			}
		}
		<-closed
		<-c.slots
	}()
	return conn, nil
}
