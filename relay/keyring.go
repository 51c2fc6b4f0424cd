package relay

import (
	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/keyring"
)

// openKeyring loads the relay's keys, and gives a new database its built-in key.
func (r *Relay) openKeyring(t *tx) error {
	keys, err := keyring.Open(r.db, t.Tx, keyring.MasterKey{Key: r.cfg.MasterKey, Dir: r.cfg.DataDir, Postgres: r.cfg.DatabaseURL != ""})
	r.box, r.signer = keys.Box, keys.Signer
	if err != nil || !keys.Created {
		return err
	}
	return t.Create(&models.Key{Name: anonymousKey, Plan: planFree, CreatedAt: t.now}).Error
}

// JWKS returns the JSON Web Key Set that receipts verify against.
func (r *Relay) JWKS() []byte { return r.signer.JWKS() }
