package relay

import (
	"context"
	"fmt"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/keyring"
)

func (r *Relay) masterKey() keyring.MasterKey {
	return keyring.MasterKey{Key: r.cfg.MasterKey, Dir: r.cfg.DataDir, Postgres: r.cfg.DatabaseURL != ""}
}

// Rekey changes the master key to newKey or, if that is empty, replaces the generated
// one. It returns the file in which an old generated key is kept, and tells progress
// of each finished step.
//
// One commit makes the change, so it is whole or not at all. The keys that the master
// key wraps stay the same, so running relays carry on, and an old backup with the old
// master key still gives them away.
func (o *Operator) Rekey(ctx context.Context, newKey []byte, progress func(step string)) (kept string, err error) {
	o.r.rekeying.Lock()
	defer o.r.rekeying.Unlock()
	change := keyring.Change{From: o.r.masterKey(), To: newKey, Progress: progress}
	err = o.r.write(ctx, func(t *tx) (err error) {
		if kept, err = change.Wrap(o.r.db, t.Tx); err != nil {
			return err
		}
		return t.audit(keyEvent("master_key.changed", "", byOperator()))
	})
	if err != nil {
		return "", err
	}
	progress("Committed: only the new master key opens the database")

	ctx = context.WithoutCancel(ctx) // it is too late to call the change off
	if kept != "" {
		if err := o.r.write(ctx, func(t *tx) error { return change.Finish(o.r.db, t.Tx) }); err != nil {
			return kept, fmt.Errorf("the master key is changed, but its old file is still in place: %w", err)
		}
		progress("Retired the old key's file")
	}
	if o.r.cfg.DatabaseURL == "" {
		if err := models.ScrubNow(ctx, o.r.db); err != nil {
			return kept, fmt.Errorf("the master key is changed, but the old one may open a copy of SQLite's files until the relay restarts: %w", err)
		}
		progress("Wiped what the old key opened from SQLite's files")
	}
	return kept, nil
}
