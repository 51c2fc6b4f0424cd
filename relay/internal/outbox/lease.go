package outbox

import (
	"context"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const (
	// Lease is how long a row belongs to a process that has stopped renewing it.
	// It is short, as work that a crash interrupted waits for it to run out.
	Lease      = 6 * time.Second
	renewEvery = 2 * time.Second
)

// lease takes a row for this process. It reports false if the row is no longer
// due, or another process has it. A lease that ran out counts as a failed try.
func (o *Outbox) lease(ctx context.Context, id string) (leased bool, err error) {
	err = o.cfg.DB.Write(ctx, func(tx *gorm.DB) error {
		now := o.cfg.Now()
		free := o.unlockedRows(tx).Where("id = ? AND due_at > 0 AND (due_at <= ? OR owner = ?)", id, now, o.cfg.Owner)
		result := tx.Exec("UPDATE "+o.cfg.Table+` SET owner = ?, due_at = ?,
			attempts = attempts + CASE WHEN owner <> '' AND due_at <= ? THEN 1 ELSE 0 END WHERE id IN (?)`, o.cfg.Owner, now.Add(Lease), now, free)
		leased = result.RowsAffected > 0
		return result.Error
	})
	return leased && err == nil, err
}

// renewLeases extends the leases of the jobs that have started.
func (o *Outbox) renewLeases(ctx context.Context) error {
	o.mu.Lock()
	started := o.jobs.prune(time.Now())
	o.mu.Unlock()
	if len(started) == 0 {
		return nil
	}
	return o.cfg.DB.Write(ctx, func(tx *gorm.DB) error {
		mine := o.unlockedRows(tx).Where(o.cfg.DB.OneOf("id", started)).Where("owner = ?", o.cfg.Owner)
		return tx.Exec("UPDATE "+o.cfg.Table+" SET due_at = ? WHERE id IN (?)", o.cfg.Now().Add(Lease), mine).Error
	})
}

// endLeases releases this process's rows, so that another process can take them at
// once.
func (o *Outbox) endLeases(ctx context.Context) error {
	return o.cfg.DB.Write(ctx, func(tx *gorm.DB) error {
		return tx.Exec("UPDATE "+o.cfg.Table+" SET owner = '', due_at = ? WHERE due_at > 0 AND owner = ?", o.cfg.Now(), o.cfg.Owner).Error
	})
}

// unlockedRows selects ids, and skips rows that a transaction has locked. The
// outbox therefore never waits for a lock, and has no place in the lock order.
func (o *Outbox) unlockedRows(tx *gorm.DB) *gorm.DB {
	return tx.Table(o.cfg.Table).Select("id").
		Clauses(clause.Locking{Strength: clause.LockingStrengthUpdate, Options: clause.LockingOptionsSkipLocked})
}
