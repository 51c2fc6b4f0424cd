package models

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"gorm.io/gorm"
)

// marksTable has at most one row, and is the one table that is not copied.
const marksTable = "copy_marks"

// A copyMark says how far a copy has come, on one side of it.
type copyMark struct {
	State string
	// Source is a random id of the SQLite database. Only that one may replace an
	// unfinished copy.
	Source string
	// Attempt is a random id of the rows that one run wrote. Only those rows may take
	// over, and not older ones that a stopped run left in another database.
	Attempt string
	// Target is the Postgres database's host and name, without credentials.
	Target string
}

const (
	markStarted    = "started"    // on the source, which still serves
	markMoved      = "moved"      // on the source, for good
	markUnfinished = "unfinished" // on the target, until the source is marked as moved
)

// refusal says why a database with this mark must not be used, if it must not.
func (m copyMark) refusal() error {
	switch m.State {
	case markMoved:
		return fmt.Errorf("this SQLite database was copied to Postgres (%s) and cannot be used again, as a code must not be read twice: set database_url to that database, and master_key to the same master key", m.Target)
	case markUnfinished:
		return errors.New("this Postgres database holds a copy that is not finished: run the same `handoff copy` again, where the SQLite database is")
	default:
		return nil
	}
}

// CheckCopyMark refuses a database that [CopyToPostgres] has moved, or has not
// finished filling. Call it after reading the keyring: a transaction that sees a
// copy's keyring sees its mark too.
func CheckCopyMark(tx *gorm.DB) error {
	var mark copyMark
	if err := tx.Table(marksTable).Find(&mark).Error; err != nil {
		return err
	}
	return mark.refusal()
}

// CopyToPostgres moves the SQLite database in dir to the empty database at url,
// and describes each step to progress.
//
// Three commits do it, so that the two can never both serve, wherever it stops:
// the target gets every row and a mark that keeps it from serving, the source is
// marked as moved, and the target's mark is removed. Another run starts over if
// the second commit was not made, and makes the third if it was.
func CopyToPostgres(ctx context.Context, dir, url string, progress func(step string)) error {
	config, err := parseCopyTarget(url)
	if err != nil {
		return err
	}
	source, err := lockCopySource(ctx, dir)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := connectCopyTarget(ctx, config)
	if err != nil {
		return err
	}
	defer target.Close(ctx)
	mark, err := source.start(ctx)
	if err != nil {
		return fmt.Errorf("mark the SQLite database: %w", markUnwritable(err))
	}
	progress("Locked the SQLite database.")

	if mark.State != markMoved {
		mark.Attempt, mark.Target = rand.Text(), target.name()
		if err := target.fill(ctx, source, mark, progress); err != nil {
			return fmt.Errorf("%w\nThe SQLite database still has everything, and can serve", err)
		}
		progress("Stored the copy in Postgres.")
		mark.State = markMoved
		if err := source.retire(ctx, mark); err != nil {
			return fmt.Errorf("mark the SQLite database as moved: %w\nRun the same command again", markUnwritable(err))
		}
		progress("Marked the SQLite database as moved.")
	}
	released, err := target.release(ctx, mark)
	if err != nil {
		return fmt.Errorf("finish the copy: %w\nRun the same command again", err)
	}
	if !released {
		return mark.refusal()
	}
	progress("The Postgres database is ready.")
	return nil
}
