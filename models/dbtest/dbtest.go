// Package dbtest gives tests a real database of each kind.
//
// Migrating takes longer than most tests, so a test gets a copy of a migrated
// database that has no rows. Tests of migrations and of the first start ask for an
// empty one, which has no tables either.
//
// Postgres tests need HANDOFF_TEST_POSTGRES, the URL of a server on which they
// may create databases. Without it they are skipped, or fail if CI is set.
package dbtest

import "testing"

// Each runs test in parallel on SQLite, with an empty URL, and on [Postgres].
// For SQLite, the test calls [DataDir].
func Each(t *testing.T, test func(t *testing.T, databaseURL string)) {
	t.Helper()
	each(t, Postgres, test)
}

// EachEmpty is [Each] with [EmptyPostgres].
func EachEmpty(t *testing.T, test func(t *testing.T, databaseURL string)) {
	t.Helper()
	each(t, EmptyPostgres, test)
}

func each(t *testing.T, postgres func(*testing.T) string, test func(t *testing.T, databaseURL string)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) {
		t.Parallel()
		test(t, "")
	})
	t.Run("postgres", func(t *testing.T) {
		t.Parallel()
		test(t, postgres(t))
	})
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
