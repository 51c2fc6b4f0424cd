// Package storetest opens real, migrated databases for tests.
package storetest

import (
	"testing"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/models/dbtest"
)

// Each runs test in parallel on an SQLite and a Postgres database that have no rows.
func Each(t *testing.T, test func(t *testing.T, db models.DB)) {
	t.Helper()
	dbtest.Each(t, func(t *testing.T, url string) {
		var db models.DB
		var err error
		if url == "" {
			db, err = models.OpenSQLite(t.Context(), dbtest.DataDir(t), true)
		} else {
			db, err = models.OpenPostgres(t.Context(), url, 0)
		}
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		test(t, db)
	})
}
