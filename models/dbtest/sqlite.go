package dbtest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/handoff/handoff/models"
)

const sqliteFile = "handoff.db"

// DataDir returns a new folder with a migrated SQLite database.
func DataDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	WriteSQLite(t, dir)
	return dir
}

// WriteSQLite puts a migrated SQLite database in dir, and makes dir if need be.
func WriteSQLite(t *testing.T, dir string) {
	t.Helper()
	file, err := migratedSQLite()
	check(t, err)
	check(t, os.MkdirAll(dir, 0o700))
	check(t, os.WriteFile(filepath.Join(dir, sqliteFile), file, 0o600))
}

var migratedSQLite = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "handoff-dbtest-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	db, err := models.OpenSQLite(context.Background(), dir, true)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil { // which moves the write-ahead log into the file
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, sqliteFile))
})
