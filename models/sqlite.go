package models

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	_ "modernc.org/sqlite" // SQLite without cgo
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteFile = "handoff.db"
	lockFile   = "handoff.lock"

	// secure_delete zeroes the bytes of a deleted code.
	writerOptions = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)"
	readerOptions = "_pragma=busy_timeout(10000)&_pragma=query_only(1)"
	readers       = 4
)

// sqliteDB has one writing connection, as several would only take turns
// through SQLite's sleeping busy handler, and a pool of readers beside it.
type sqliteDB struct {
	*writer
	path    string
	readers *sql.DB
	read    *gorm.DB
}

// OpenSQLite opens the database in dir. With create, it makes both if need be.
func OpenSQLite(ctx context.Context, dir string, create bool) (DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, sqliteFile))
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) && !create {
		return nil, fmt.Errorf("no database at %s: %w", path, os.ErrNotExist)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir must be a folder that handoff can write to: %w", err)
	}
	db := &sqliteDB{path: path}
	if err := db.open(ctx); sqliteCode(err) == sqlite3.SQLITE_BUSY {
		return nil, fmt.Errorf("open %s: another process, such as `handoff copy`, has locked it; wait for that to end: %w", db.path, err)
	} else if err != nil {
		return nil, fmt.Errorf("open %s: %w", db.path, markUnwritable(err))
	}
	return db, nil
}

func (db *sqliteDB) open(ctx context.Context) (err error) {
	if err := migrateSQLite(ctx, db.path); err != nil {
		return err
	}
	if db.readers, err = sqlitePool(db.path, readerOptions, readers); err != nil {
		return err
	}
	if db.read, err = sqliteGORM(db.readers); err == nil {
		db.writer, err = startWriter(ctx, db.path)
	}
	if err != nil {
		return errors.Join(err, db.readers.Close())
	}
	return nil
}

// migrateSQLite holds a write lock on a second, empty database meanwhile. goose
// has no lock for SQLite, and this one works on every system and dies with its
// process.
func migrateSQLite(ctx context.Context, path string) error {
	locks, err := sqlitePool(filepath.Join(filepath.Dir(path), lockFile), "_txlock=immediate&_pragma=busy_timeout(60000)&_pragma=journal_mode(OFF)", 1)
	if err != nil {
		return err
	}
	defer locks.Close()
	lock, err := locks.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer lock.Rollback() //nolint:errcheck // closing the file releases the lock too

	// SQLite would make the file readable by everybody.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	if err := checkSQLiteOwner(ctx, path); err != nil {
		return err
	}
	pool, err := sqlitePool(path, writerOptions, 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	return migrate(ctx, pool, goose.DialectSQLite3, "sqlite")
}

// checkSQLiteOwner connects as a reader, as a writer sets the file's journal mode.
func checkSQLiteOwner(ctx context.Context, path string) error {
	pool, err := sqlitePool(path, readerOptions, 1)
	if err != nil {
		return err
	}
	defer pool.Close()
	return checkOwner(ctx, pool, listSQLiteTables, "set data_dir to a folder of handoff's own")
}

func sqlitePool(path, options string, size int) (*sql.DB, error) {
	file := url.URL{Path: filepath.ToSlash(path)}
	pool, err := sql.Open("sqlite", "file:"+file.EscapedPath()+"?"+options)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	return pool, nil
}

func sqliteGORM(conn gorm.ConnPool) (*gorm.DB, error) {
	config := gormConfig()
	config.PrepareStmt = true // parsing a statement costs more than running it
	config.PrepareStmtMaxSize = 512
	return gorm.Open(sqlite.Dialector{Conn: conn}, config)
}

// Read drops ctx's cancellation: reads are short, and an interrupted connection
// is thrown away with its prepared statements.
func (db *sqliteDB) Read(context.Context) *gorm.DB { return db.read }

// There is no round trip to save.
func (*sqliteDB) Later(tx *gorm.DB) *gorm.DB { return tx }

func (*sqliteDB) OneOf(column string, values []string) clause.Expr {
	list, _ := json.Marshal(append([]string{}, values...)) // strings always encode
	return gorm.Expr(column+" IN (SELECT value FROM json_each(?))", string(list))
}

// All writers already take turns.
func (*sqliteDB) Serialize(*gorm.DB, string) error { return nil }

// SQLite has no way to signal another process.
func (*sqliteDB) Announce(*gorm.DB, string) error      { return nil }
func (*sqliteDB) Listen(context.Context, func(string)) {}

func (db *sqliteDB) Close() error {
	return errors.Join(db.readers.Close(), db.stop())
}
