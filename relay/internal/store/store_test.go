package store_test

import (
	"cmp"
	"context"
	"errors"
	"testing"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/internal/store/storetest"
)

func TestOnlyACommitKeepsRowsAndRunsAfterCommit(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db models.DB) {
		for name, end := range map[string]func() error{
			"commit": func() error { return nil },
			"error":  func() error { return errors.New("refused") },
			"panic":  func() error { panic("bug") },
		} {
			ran := false
			err := store.Write(t.Context(), db, func(tx *store.Tx) error {
				tx.AfterCommit(func() { ran = true })
				return cmp.Or(store.Create(tx, []models.Counter{{Name: name}}), end())
			})
			found, findErr := store.Find(db.Read(t.Context()).Where("name = ?", name), &models.Counter{})
			if want := name == "commit"; (err == nil) != want || ran != want || found != want || findErr != nil {
				t.Errorf("%s: error %v, ran %v, found %v (%v)", name, err, ran, found, findErr)
			}
		}
	})
}

// retriedDB rolls back the first run of each transaction, as a lock timeout does.
type retriedDB struct{ models.DB }

func (db retriedDB) Write(ctx context.Context, fn func(*gorm.DB) error) error {
	_ = db.DB.Write(ctx, func(tx *gorm.DB) error { return cmp.Or(fn(tx), errors.New("lock timeout")) })
	return db.DB.Write(ctx, fn)
}

func TestARetryDropsTheFirstRunsAfterCommit(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db models.DB) {
		runs, calls := 0, 0
		err := store.Write(t.Context(), retriedDB{db}, func(tx *store.Tx) error {
			runs++
			tx.AfterCommit(func() { calls++ })
			return nil
		})
		if err != nil || runs != 2 || calls != 1 {
			t.Errorf("%d runs made %d calls: %v", runs, calls, err)
		}
	})
}
