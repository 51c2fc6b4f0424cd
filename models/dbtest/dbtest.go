// Package dbtest gives tests a real, empty database of each kind. It is for this
// module's own tests, and is not meant for outside use.
//
// Postgres tests need HANDOFF_TEST_POSTGRES, the URL of a server on which they
// may create databases. Without it they are skipped, or fail if CI is set.
package dbtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

const serverVariable = "HANDOFF_TEST_POSTGRES"

// Each runs test in parallel on SQLite, with an empty URL, and on Postgres.
func Each(t *testing.T, test func(t *testing.T, databaseURL string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, "")
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, Postgres(t))
	})
}

// Postgres returns the URL of a new database that lasts as long as the test.
func Postgres(t *testing.T) string {
	t.Helper()
	server := os.Getenv(serverVariable)
	if server == "" && os.Getenv("CI") != "" {
		t.Fatalf("CI never skips Postgres: set %s", serverVariable)
	}
	if server == "" {
		t.Skipf("skipping Postgres: %s is not set", serverVariable)
	}
	database, err := url.Parse(server)
	if err != nil {
		t.Fatalf("%s: %v", serverVariable, err)
	}
	name := "handoff_" + strings.ToLower(rand.Text())
	exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	database.Path = "/" + name
	return database.String()
}

func exec(t *testing.T, server, statement string) {
	t.Helper()
	ctx := context.Background() // the test's own has ended by clean-up time
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
