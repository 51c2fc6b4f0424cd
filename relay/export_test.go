package relay

import (
	"cmp"
	"context"
	"sync/atomic"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/health"
)

// ReadOnlySwitch returns a switch that makes the database itself refuse this
// relay's writes. Call it before the relay is used.
func (r *Relay) ReadOnlySwitch() *atomic.Bool {
	db := &switchedDB{DB: r.db}
	r.db, r.health = db, health.New(db, r.log)
	return &db.readOnly
}

type switchedDB struct {
	models.DB
	readOnly atomic.Bool
}

func (db *switchedDB) Write(ctx context.Context, fn func(*gorm.DB) error) error {
	if !db.readOnly.Load() {
		return db.DB.Write(ctx, fn)
	}
	return db.DB.Write(ctx, func(tx *gorm.DB) error {
		if tx.Name() == "postgres" {
			return cmp.Or(tx.Exec("SET TRANSACTION READ ONLY").Error, fn(tx))
		}
		return cmp.Or(tx.Exec("PRAGMA query_only = 1").Error, fn(tx), tx.Exec("PRAGMA query_only = 0").Error)
	})
}
