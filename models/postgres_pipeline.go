package models

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// On Postgres a transaction's time goes mostly on round trips, and its locks are
// held for all of them. This driver wraps pgx's so that BEGIN, and the statements
// marked with [DB.Later], travel with the next one that needs an answer.

type laterKey struct{}

type pipelineConnector struct{ driver.Connector }

func (c pipelineConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &pipelineConn{Conn: conn.(*stdlib.Conn)}, nil
}

type pipelineConn struct {
	*stdlib.Conn
	unsent *pgx.Batch // nil if there is nothing
}

func (c *pipelineConn) queue(statement string, named []driver.NamedValue) {
	args := make([]any, len(named))
	for i, arg := range named {
		args[i] = arg.Value
	}
	if c.unsent == nil {
		c.unsent = &pgx.Batch{}
	}
	c.unsent.Queue(statement, args...)
}

// send sends what is queued, and reads every result but the last.
func (c *pipelineConn) send(ctx context.Context) pgx.BatchResults {
	batch := c.unsent
	c.unsent = nil
	results := c.Conn.Conn().SendBatch(ctx, batch)
	for range batch.Len() - 1 {
		_, _ = results.Exec() // an error stays, and is the last one's too
	}
	return results
}

func (c *pipelineConn) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	later := ctx.Value(laterKey{}) != nil
	if c.unsent == nil && !later {
		return c.Conn.ExecContext(ctx, statement, args)
	}
	if c.queue(statement, args); later {
		return driver.RowsAffected(0), nil
	}
	results := c.send(ctx)
	tag, _ := results.Exec()
	return driver.RowsAffected(tag.RowsAffected()), results.Close()
}

func (c *pipelineConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	if c.unsent == nil {
		return c.Conn.QueryContext(ctx, query, args)
	}
	c.queue(query, args)
	results := c.send(ctx)
	rows, err := results.Query()
	if err != nil {
		return nil, results.Close()
	}
	return &pipelineRows{rows: rows, results: results}, nil
}

func (c *pipelineConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	// Whatever the server's default: each statement after a lock must see what
	// the lock's last holder wrote.
	c.queue("BEGIN ISOLATION LEVEL READ COMMITTED", nil)
	return pipelineTx{ctx, c}, nil
}

type pipelineTx struct {
	ctx  context.Context
	conn *pipelineConn
}

func (t pipelineTx) Commit() error {
	t.conn.queue("COMMIT", nil)
	results := t.conn.send(t.ctx)
	tag, _ := results.Exec()
	if err := results.Close(); err != nil {
		return errors.Join(err, t.Rollback())
	}
	if tag.String() != "COMMIT" {
		return pgx.ErrTxCommitRollback
	}
	return nil
}

func (t pipelineTx) Rollback() error {
	t.conn.unsent = nil
	conn := t.conn.Conn.Conn()
	if conn.IsClosed() || conn.PgConn().TxStatus() == 'I' {
		return nil
	}
	if _, err := conn.Exec(t.ctx, "ROLLBACK"); err != nil {
		return t.conn.Close() // which ends the transaction too
	}
	return nil
}

type pipelineRows struct {
	rows    pgx.Rows
	results pgx.BatchResults // nil once closed
}

func (r *pipelineRows) Columns() (names []string) {
	for _, field := range r.rows.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names
}

func (r *pipelineRows) Next(into []driver.Value) error {
	if !r.rows.Next() {
		if err := r.Close(); err != nil {
			return err
		}
		return io.EOF
	}
	values, err := r.rows.Values()
	for i, value := range values {
		into[i] = value
	}
	return err
}

func (r *pipelineRows) Close() error {
	results := r.results
	if r.results = nil; results == nil {
		return nil
	}
	r.rows.Close()
	return results.Close()
}
