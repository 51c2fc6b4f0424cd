// Package store runs database transactions. It adds work that is deferred until
// the commit, row locks, and writes that share a transaction.
package store

import (
	"context"
	"errors"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/background"
)

// A Tx is one transaction.
type Tx struct {
	*gorm.DB
	db       models.DB
	onCommit []func()
}

// Write runs fn in a transaction and, once that is durable, the functions given
// to [Tx.AfterCommit]. A panic in fn becomes an error. fn may be run again after
// a rollback, so it must not rely on what an earlier run left in its variables.
func Write(ctx context.Context, db models.DB, fn func(*Tx) error) error {
	t := &Tx{db: db}
	err := db.Write(ctx, func(tx *gorm.DB) (err error) {
		defer background.RecoverPanic(&err)
		t.DB, t.onCommit = tx, nil
		return fn(t)
	})
	if err != nil {
		return err
	}
	for _, fn := range t.onCommit {
		fn()
	}
	return nil
}

// Unwritable reports whether err says that the database refuses writes.
func Unwritable(err error) bool {
	_, ok := errors.AsType[*models.UnwritableError](err)
	return ok
}

// AfterCommit runs fn after the transaction commits, and never if it rolls back.
func (t *Tx) AfterCommit(fn func()) { t.onCommit = append(t.onCommit, fn) }

// ExecLater runs a statement whose result is not needed. On Postgres it travels
// with the next one, which saves a round trip, so its error may come from that one
// or from the commit. No result is returned, as there would be none to read.
func (t *Tx) ExecLater(sql string, args ...any) error {
	return t.db.Later(t.DB).Exec(sql, args...).Error
}

// Locking starts a query that locks its rows.
func (t *Tx) Locking() *gorm.DB { return t.Clauses(RowLock()) }

// RowLock blocks other writers, but not foreign-key checks.
func RowLock() clause.Locking { return clause.Locking{Strength: "NO KEY UPDATE"} }

// SkipLocked locks the rows that nobody else has locked, and skips the rest.
func SkipLocked() clause.Locking {
	return clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked}
}

// insertBatch keeps an insert into the widest table far below the databases'
// limits on parameters: 32,766 on SQLite and 65,535 on Postgres.
const insertBatch = 128

// CreateOne inserts a row, in the manner of [Tx.ExecLater].
func CreateOne[Row any](t *Tx, row Row) error { return Create(t, []Row{row}) }

// Create inserts any number of rows, in the manner of [Tx.ExecLater].
func Create[Row any](t *Tx, rows []Row) error {
	for batch := range slices.Chunk(rows, insertBatch) {
		if err := t.db.Later(t.DB).Create(&batch).Error; err != nil {
			return err
		}
	}
	return nil
}

// Find loads the one row that query selects, and reports whether there was one.
func Find[Row any](query *gorm.DB, row *Row) (bool, error) {
	result := query.Find(row)
	return result.RowsAffected > 0, result.Error
}
