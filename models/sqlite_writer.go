package models

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"

	"gorm.io/gorm"
)

const (
	maxGroup = 64
	// scrubDelay lets one checkpoint serve a burst of deletions.
	scrubDelay = 100 * time.Millisecond
)

var errClosed = errors.New("the database is closed")

// A writer owns SQLite's writing connection. Whatever writes are waiting share
// one commit, and so one fsync, and each hears back only after it.
type writer struct {
	pool *sql.DB
	conn *sql.Conn
	tx   *gorm.DB // conn, with its statements prepared once

	writes chan *write
	scrub  chan struct{}
	quit   chan struct{}
	ended  chan struct{}
	stop   func() error
}

type write struct {
	ctx  context.Context
	fn   func(tx *gorm.DB) error
	err  error
	done chan struct{}
}

func startWriter(ctx context.Context, path string) (w *writer, err error) {
	w = &writer{
		writes: make(chan *write),
		scrub:  make(chan struct{}, 1),
		quit:   make(chan struct{}),
		ended:  make(chan struct{}),
	}
	if w.pool, err = sqlitePool(path, writerOptions, 1); err != nil {
		return nil, err
	}
	if w.conn, err = w.pool.Conn(ctx); err == nil {
		w.tx, err = sqliteGORM(w.conn)
	}
	if err != nil {
		return nil, errors.Join(err, w.pool.Close())
	}
	w.stop = sync.OnceValue(func() error {
		close(w.quit)
		<-w.ended
		return errors.Join(w.closeStatements(), w.conn.Close(), w.pool.Close())
	})
	go w.run()
	return w, nil
}

// closeStatements must come before the connection is closed. SQLite keeps the file
// open and locked while a statement is left, and database/sql closes only a pool's.
func (w *writer) closeStatements() (err error) {
	prepared := w.tx.ConnPool.(*gorm.PreparedStmtDB).Stmts
	for _, query := range prepared.Keys() {
		if statement, ok := prepared.Get(query); ok {
			err = errors.Join(err, statement.Close())
		}
	}
	return err
}

func (w *writer) Write(ctx context.Context, fn func(tx *gorm.DB) error) error {
	next := &write{ctx: ctx, fn: fn, done: make(chan struct{})}
	select {
	case w.writes <- next:
		<-next.done
		return markUnwritable(next.err)
	case <-ctx.Done():
		return ctx.Err()
	case <-w.quit:
		return errClosed
	}
}

func (w *writer) Scrub() {
	select {
	case w.scrub <- struct{}{}:
	default:
	}
}

func (w *writer) run() {
	defer close(w.ended)
	var scrubDue <-chan time.Time
	for {
		select {
		case first := <-w.writes:
			w.commit(w.gather(first))
		case <-w.scrub:
			if scrubDue == nil {
				scrubDue = time.After(scrubDelay)
			}
		case <-scrubDue:
			scrubDue = nil
			if !w.truncateLog() {
				scrubDue = time.After(time.Second)
			}
		case <-w.quit:
			w.truncateLog()
			return
		}
	}
}

// gather adds the writes that are already waiting. It never waits for more, so
// a lone caller loses nothing.
func (w *writer) gather(first *write) []*write {
	group := []*write{first}
	for len(group) < maxGroup {
		select {
		case next := <-w.writes:
			group = append(group, next)
		default:
			return group
		}
	}
	return group
}

func (w *writer) commit(group []*write) {
	err := w.transact(group)
	if err != nil {
		_ = w.exec("ROLLBACK") // fails only if SQLite has rolled back already
	}
	for _, each := range group {
		if err != nil {
			each.err = err
		}
		close(each.done)
	}
}

// transact gives each write of a group a savepoint, so that one's refusal does
// not undo the others. An error from here fails them all.
func (w *writer) transact(group []*write) error {
	if err := w.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	if len(group) == 1 {
		if err := w.call(group[0]); err != nil {
			return err
		}
		return w.exec("COMMIT")
	}
	for _, each := range group {
		if err := w.exec("SAVEPOINT write"); err != nil {
			return err
		}
		if each.err = w.call(each); each.err != nil {
			if err := w.exec("ROLLBACK TO write"); err != nil {
				if unwritableReason(each.err) != "" {
					return each.err // which made SQLite roll back the whole group
				}
				return errors.New("a write in the same commit failed: " + err.Error())
			}
		}
		if err := w.exec("RELEASE write"); err != nil {
			return err
		}
	}
	return w.exec("COMMIT")
}

// call runs a write without its caller's context, as cancelling a statement
// would interrupt the connection that the whole group is using.
func (w *writer) call(each *write) error {
	if err := each.ctx.Err(); err != nil {
		return err
	}
	return each.fn(w.tx)
}

func (w *writer) exec(statement string) error {
	_, err := w.tx.ConnPool.ExecContext(context.Background(), statement)
	return err
}

// truncateLog empties the write-ahead log, which keeps old copies of pages. It
// gives up quickly if a long reader is in the way, as all writers wait for it.
func (w *writer) truncateLog() bool {
	ctx := context.Background()
	if _, err := w.conn.ExecContext(ctx, "PRAGMA busy_timeout = 20"); err != nil {
		return false
	}
	var busy, pages, moved int
	err := w.conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	_, restoreErr := w.conn.ExecContext(ctx, "PRAGMA busy_timeout = 10000")
	return err == nil && restoreErr == nil && busy == 0
}
