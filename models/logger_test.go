package models_test

import (
	"testing"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/handoff/handoff/models/dbtest"
)

// GORM's own logger prints each slow or failed statement with its values, on an
// output that it took hold of before any test could.
func TestNoStatementIsLogged(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		db := mustOpen(t, databaseURL, t.TempDir())
		err := db.Write(t.Context(), func(tx *gorm.DB) error {
			if tx.Logger != logger.Discard || db.Read(t.Context()).Logger != logger.Discard {
				t.Error("a handle has a logger that prints")
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
