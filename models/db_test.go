package models_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/models/dbtest"
)

func open(t *testing.T, databaseURL, dir string) (models.DB, error) {
	if databaseURL != "" {
		return models.OpenPostgres(t.Context(), databaseURL, 0)
	}
	return models.OpenSQLite(t.Context(), dir, true)
}

func mustOpen(t *testing.T, databaseURL, dir string) models.DB {
	t.Helper()
	db, err := open(t, databaseURL, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestAFailedWriteUndoesOnlyItself(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		db, refusal := mustOpen(t, databaseURL, t.TempDir()), errors.New("refused")
		var writers sync.WaitGroup
		var kept []string
		for i := range 300 {
			id, outcome := fmt.Sprint(i), []error{nil, refusal}[i%2]
			if outcome == nil {
				kept = append(kept, id)
			}
			writers.Go(func() {
				err := db.Write(t.Context(), func(tx *gorm.DB) error { return errors.Join(tx.Create(&models.Claim{ID: id}).Error, outcome) })
				if !errors.Is(err, outcome) {
					t.Errorf("write %s: got %v, want %v", id, err, outcome)
				}
			})
		}
		writers.Wait()
		var all, wanted int64
		db.Read(t.Context()).Model(&models.Claim{}).Count(&all)
		db.Read(t.Context()).Model(&models.Claim{}).Where(db.OneOf("id", kept)).Count(&wanted)
		if all != 150 || wanted != 150 {
			t.Errorf("%d rows, of which %d were committed; want 150 of each", all, wanted)
		}
	})
}

func TestADatabaseFromANewerReleaseIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		dir := t.TempDir()
		db := mustOpen(t, databaseURL, dir)
		// With no record of its own migrations, a careless relay would run them again.
		err := db.Write(t.Context(), func(tx *gorm.DB) error {
			return tx.Exec("UPDATE goose_db_version SET version_id = 9999 WHERE version_id > 0").Error
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := open(t, databaseURL, dir); err == nil || !strings.Contains(err.Error(), "format 9999, from a newer handoff") {
			t.Errorf("got %v", err)
		}
		var versions []int
		db.Read(t.Context()).Table("goose_db_version").Distinct().Order("version_id").Pluck("version_id", &versions)
		if fmt.Sprint(versions) != "[0 9999]" {
			t.Errorf("versions = %v", versions)
		}
	})
}

func TestABadDatabaseURLIsNotQuoted(t *testing.T) {
	t.Parallel()
	for _, url := range []string{"postgres://u:marker-password@127.0.0.1:1/db", "postgres://u:marker-password%zz@127.0.0.1:1/db"} {
		if _, err := open(t, url, ""); err == nil || !strings.Contains(err.Error(), "database_url") || strings.Contains(err.Error(), "marker") {
			t.Errorf("got %v", err)
		}
	}
}

func TestASilentReplicaLosesItsLocks(t *testing.T) {
	t.Parallel()
	url := dbtest.Postgres(t)
	silent, other := mustOpen(t, url, ""), mustOpen(t, url, "")
	err := silent.Write(t.Context(), func(tx *gorm.DB) error {
		if err := silent.Serialize(tx, "lock"); err != nil {
			t.Fatal(err)
		}
		if err := other.Write(t.Context(), func(tx *gorm.DB) error { return other.Serialize(tx, "lock") }); err != nil {
			t.Errorf("the other replica never got the lock: %v", err)
		}
		return nil
	})
	if err == nil {
		t.Error("the silent replica could still commit")
	}
}

func TestAStatementLeftForLaterRunsInOrderAndCanFailTheWrite(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		db := mustOpen(t, databaseURL, t.TempDir())
		insert := func(tx *gorm.DB, id string) error { return db.Later(tx).Create(&models.Claim{ID: id}).Error }
		var seen []string
		list := func(tx *gorm.DB) error { return tx.Model(&models.Claim{}).Pluck("id", &seen).Error }
		for name, fail := range map[string]func(*gorm.DB) error{
			"at the commit": func(tx *gorm.DB) error { return errors.Join(insert(tx, "a"), insert(tx, "a")) },
			"at a query":    func(tx *gorm.DB) error { return errors.Join(insert(tx, "a"), insert(tx, "a"), list(tx)) },
			"unsent":        func(tx *gorm.DB) error { return errors.Join(insert(tx, "a"), errors.New("refused")) },
		} {
			if db.Write(t.Context(), fail) == nil {
				t.Errorf("a write that failed %s was acknowledged", name)
			}
		}
		err := db.Write(t.Context(), func(tx *gorm.DB) error { return errors.Join(insert(tx, "b"), list(tx)) })
		if err != nil || fmt.Sprint(seen) != "[b]" {
			t.Errorf("got %v, %v, want only b", seen, err)
		}
	})
}

func TestPostgresCompilesNoQuery(t *testing.T) {
	t.Parallel()
	db := mustOpen(t, dbtest.Postgres(t), "")
	check := func(session *gorm.DB) error {
		var jit string
		err := session.Raw("SHOW jit").Scan(&jit).Error
		if jit != "off" {
			t.Errorf("jit is %q", jit)
		}
		return err
	}
	if err := errors.Join(check(db.Read(t.Context())), db.Write(t.Context(), check)); err != nil {
		t.Error(err)
	}
}
