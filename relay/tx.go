package relay

import (
	"context"
	"slices"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/background"
)

// A tx is one transaction. To rule out deadlocks on Postgres, every transaction
// takes its locks in this order: event claim, key, counters, requests, and then
// the rows that belong to those requests.
type tx struct {
	*gorm.DB
	r       *Relay
	now     models.Time
	effects []func()
	// keyStoppedAt is of the key that lockKey has locked.
	keyStoppedAt models.Time
}

// write runs fn in a transaction and, once that is durable, its effects. fn may
// be run again after a rollback, so it must not build on what an earlier run left
// in its variables.
func (r *Relay) write(ctx context.Context, fn func(*tx) error) error {
	t := &tx{r: r}
	err := r.db.Write(ctx, func(db *gorm.DB) (err error) {
		defer background.RecoverPanic(&err)
		t.DB, t.now, t.effects = db, r.now(), nil
		return fn(t)
	})
	if unwritable(err) {
		r.recordHealth(err)
	}
	if err != nil {
		return err
	}
	for _, effect := range t.effects {
		effect()
	}
	return nil
}

// afterCommit defers what must not be seen unless the transaction commits.
func (t *tx) afterCommit(effect func()) { t.effects = append(t.effects, effect) }

// later starts a statement whose result is not needed, which saves a round trip.
func (t *tx) later() *gorm.DB { return t.r.db.Later(t.DB) }

// locking starts a query that locks its rows.
func (t *tx) locking() *gorm.DB { return t.Clauses(rowLock()) }

// rowLock holds off other writers, but not foreign-key checks.
func rowLock() clause.Locking { return clause.Locking{Strength: "NO KEY UPDATE"} }

// skipLocked locks the rows that nobody else has locked, and passes over the rest.
func skipLocked() clause.Locking {
	return clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked}
}

// insertBatch keeps an insert into the widest table far below the databases'
// limits on parameters: 32,766 on SQLite and 65,535 on Postgres.
const insertBatch = 128

// create inserts any number of rows.
func create[Row any](t *tx, rows []Row) error {
	for batch := range slices.Chunk(rows, insertBatch) {
		if err := t.later().Create(&batch).Error; err != nil {
			return err
		}
	}
	return nil
}

// find loads the one row that query selects, and reports whether there was one.
func find[Row any](query *gorm.DB, row *Row) (bool, error) {
	result := query.Find(row)
	return result.RowsAffected > 0, result.Error
}
