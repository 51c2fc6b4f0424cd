package models

import (
	"context"
	"errors"
	"time"
)

const scrubTimeout = 30 * time.Second

// ScrubNow is [DB.Scrub] that returns only once SQLite's files hold no old copy of
// any row. It does nothing on Postgres.
func ScrubNow(ctx context.Context, db DB) error {
	lite, ok := db.(*sqliteDB)
	if !ok {
		return nil
	}
	// Each try is brief, as every writer waits for it.
	pool, err := sqlitePool(lite.path, "_pragma=busy_timeout(100)&_pragma=synchronous(FULL)", 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	deadline := time.Now().Add(scrubTimeout)
	for time.Now().Before(deadline) {
		var busy, pages, moved int
		if err := pool.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return err
		}
		time.Sleep(scrubDelay)
	}
	return errors.New("another process, such as a backup, keeps reading the database")
}
