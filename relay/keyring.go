package relay

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/receipt"
)

const masterKeyFile = "master.key"

// unlock opens the keyring with the master key, and fills a new database's. It
// is one transaction so that processes starting together agree on the keys.
func (r *Relay) unlock(t *tx) error {
	if err := r.db.Serialize(t.DB, "keyring"); err != nil {
		return err
	}
	var ring models.Keyring
	stored, err := find(t.Where("version = ?", seal.Version), &ring)
	if err != nil {
		return err
	}
	masterKey, err := r.masterKey(!stored)
	if err != nil {
		return err
	}
	master, err := seal.New(masterKey)
	if err != nil {
		return fmt.Errorf("master key: %w", err)
	}

	dataKey := string(seal.NewKey())
	if stored {
		if dataKey, err = master.Open(ring.DataKey, "data key"); err != nil {
			return errors.New("the master key is not the one that this database was made with: restore the original master_key or " + masterKeyFile)
		}
	}
	if r.box, err = seal.New([]byte(dataKey)); err != nil {
		return err
	}
	if !stored {
		ring = models.Keyring{
			Version:    seal.Version,
			DataKey:    master.Seal(dataKey, "data key"),
			ReceiptKey: r.box.Seal(string(seal.NewKey()), "receipt key"),
		}
		anonymous := models.Key{Name: anonymousKey, Plan: planFree, CreatedAt: t.now}
		if err := errors.Join(t.Create(&ring).Error, t.Create(&anonymous).Error); err != nil {
			return err
		}
	}
	seed, err := r.box.Open(ring.ReceiptKey, "receipt key")
	if err != nil {
		return err
	}
	r.signer, err = receipt.NewSigner(ed25519.NewKeyFromSeed([]byte(seed)))
	return err
}

// masterKey generates a key only for a new SQLite database. For any other, a
// new key could open nothing.
func (r *Relay) masterKey(newDatabase bool) ([]byte, error) {
	if len(r.cfg.MasterKey) > 0 {
		return r.cfg.MasterKey, nil
	}
	if r.cfg.DatabaseURL != "" {
		return nil, errors.New("master_key is required with Postgres: make one with `openssl rand -base64 32`")
	}
	path := filepath.Join(r.cfg.DataDir, masterKeyFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) && newDatabase {
		key := seal.NewKey()
		return key, writeDurably(path, base64.StdEncoding.EncodeToString(key)+"\n")
	}
	if err != nil {
		return nil, fmt.Errorf("this database needs the master key that it was made with: restore the file, or set master_key: %v", err) //nolint:errorlint // not to be taken for a missing database
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, fmt.Errorf("%s is not base64: restore the original master key", path)
	}
	return key, nil
}

// writeDurably leaves either the whole file or none.
func writeDurably(path, text string) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

// JWKS returns the JSON Web Key Set that receipts verify against.
func (r *Relay) JWKS() []byte { return r.signer.JWKS() }
