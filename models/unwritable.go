package models

import (
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Postgres's error codes.
const (
	pgReadOnly    = "25006"
	pgDiskFull    = "53100"
	pgLockTimeout = "55P03"
	pgIOError     = "58030"
)

// An UnwritableError says that the database refuses writes, though it may still
// be read.
type UnwritableError struct {
	// Reason is the cause and, after a semicolon, the fix. It holds no secret.
	Reason string
	Err    error
}

func (e *UnwritableError) Error() string { return e.Reason + ": " + e.Err.Error() }
func (e *UnwritableError) Unwrap() error { return e.Err }

// markUnwritable wraps err in an [UnwritableError], if that is what it means.
func markUnwritable(err error) error {
	if reason := unwritableReason(err); reason != "" {
		return &UnwritableError{Reason: reason, Err: err}
	}
	return err
}

func unwritableReason(err error) string {
	switch pg, lite := postgresCode(err), sqliteCode(err); {
	case pg == pgDiskFull, lite == sqlite3.SQLITE_FULL:
		return "the database cannot be written, as its disk is full; free some space there"
	case pg == pgIOError, lite == sqlite3.SQLITE_IOERR:
		return "the database cannot be written, as its disk is full, over a quota or failing; free some space there, and check the disk"
	case pg == pgReadOnly:
		return "the database cannot be written, as Postgres is read-only; point database_url at the primary, or turn off default_transaction_read_only"
	case lite == sqlite3.SQLITE_READONLY:
		return "the database cannot be written, as its files are read-only; let the relay's user write to data_dir and the files in it"
	default:
		return ""
	}
}

func postgresCode(err error) string {
	if cause, ok := errors.AsType[*pgconn.PgError](err); ok {
		return cause.Code
	}
	return ""
}

// sqliteCode returns the primary result code, without the extended part.
func sqliteCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}
