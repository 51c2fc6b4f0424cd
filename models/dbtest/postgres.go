package dbtest

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/handoff/handoff/models"
)

const serverVariable = "HANDOFF_TEST_POSTGRES"

// Postgres returns the URL of a new, migrated database that lasts as long as the test.
func Postgres(t *testing.T) string {
	t.Helper()
	requireServer(t)
	template, err := migratedTemplate()
	check(t, err)
	return copyDatabase(t, template)
}

// EmptyPostgres returns the URL of a new database with no tables, that lasts as
// long as the test.
func EmptyPostgres(t *testing.T) string {
	t.Helper()
	requireServer(t)
	return copyDatabase(t, "template1")
}

func requireServer(t *testing.T) {
	t.Helper()
	if os.Getenv(serverVariable) != "" {
		return
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("CI never skips Postgres: set %s", serverVariable)
	}
	t.Skipf("skipping Postgres: %s is not set", serverVariable)
}

func copyDatabase(t *testing.T, template string) string {
	t.Helper()
	name := "handoff_" + strings.ToLower(rand.Text())
	database, err := urlOf(name)
	check(t, err)
	check(t, exec("CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() { check(t, exec("DROP DATABASE "+name+" WITH (FORCE)")) })
	return database
}

// migratedTemplate returns the name of the database that tests copy. It stays on the
// server for other packages and later runs. The name holds a hash of the migrations,
// so a change to them gets a new template.
var migratedTemplate = sync.OnceValues(func() (string, error) {
	hash, err := hashMigrations()
	if err != nil {
		return "", err
	}
	name := fmt.Sprintf("handoff_template_%.8x", hash)

	ctx := context.Background()
	conn, err := pgx.Connect(ctx, os.Getenv(serverVariable))
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx) // which releases the lock
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtextextended($1, 0))", name); err != nil {
		return "", err
	}
	var exists bool
	if err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists); err != nil || exists {
		return name, err
	}
	return name, createTemplate(ctx, name)
})

// createTemplate gives the database its name last, so that an interrupted run leaves
// no half-migrated template.
func createTemplate(ctx context.Context, name string) error {
	draft := name + "_draft"
	database, err := urlOf(draft)
	if err != nil {
		return err
	}
	if err := exec("DROP DATABASE IF EXISTS "+draft+" WITH (FORCE)", "CREATE DATABASE "+draft); err != nil {
		return err
	}
	db, err := models.OpenPostgres(ctx, database, 0)
	if err != nil {
		return err
	}
	if err := db.Close(); err != nil {
		return err
	}
	// Postgres cannot copy a database while anybody is connected to it.
	return exec("ALTER DATABASE "+draft+" ALLOW_CONNECTIONS false", "ALTER DATABASE "+draft+" RENAME TO "+name)
}

func hashMigrations() ([]byte, error) {
	files, hash := models.Migrations(), sha256.New()
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(files, path)
		fmt.Fprintf(hash, "%q %q\n", path, text)
		return err
	})
	return hash.Sum(nil), err
}

func urlOf(name string) (string, error) {
	database, err := url.Parse(os.Getenv(serverVariable))
	if err != nil {
		return "", fmt.Errorf("%s: %w", serverVariable, err)
	}
	database.Path = "/" + name
	return database.String(), nil
}

func exec(statements ...string) error {
	ctx := context.Background() // a test's own has ended by clean-up time
	conn, err := pgx.Connect(ctx, os.Getenv(serverVariable))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
