// Package keyring loads the keys that encrypt stored secrets and sign receipts.
// They are kept in the database, encrypted with the operator's master key.
package keyring

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/receipt"
)

const (
	masterKeyFile = "master.key"
	dataKeyOwner  = "data key"
)

var errWrongKey = errors.New("the master key is not the one that this database was made with, or was last given by `handoff rekey`: put that one in master_key or " + masterKeyFile)

// MasterKey says where the master key comes from.
type MasterKey struct {
	Key      []byte // from the config; if empty, a file in Dir is used
	Dir      string
	Postgres bool // replicas share no file, so Key is required
}

// Keys are the contents of an opened keyring.
type Keys struct {
	Box    *seal.Box
	Signer *receipt.Signer
	// Created is set if the database was new, and the keys were just generated.
	Created bool
}

// Open decrypts the keyring, or generates one for a new database. Calls take
// turns until t ends, so that processes starting together agree on the keys.
func Open(db models.DB, t *store.Tx, source MasterKey) (Keys, error) {
	ring, stored, err := lock(db, t)
	if err != nil {
		return Keys{}, err
	}
	if stored {
		// The new key opens the database wherever its file is, so a failed rename stops nothing.
		source, _ = source.finishChange(ring)
	}
	masterKey, err := source.load(!stored)
	if err != nil {
		return Keys{}, err
	}
	master, err := seal.New(masterKey)
	if err != nil {
		return Keys{}, fmt.Errorf("master key: %w", err)
	}

	keys := Keys{Created: !stored}
	dataKey := string(seal.NewKey())
	if stored {
		if dataKey, err = master.Open(ring.DataKey, dataKeyOwner); err != nil {
			return Keys{}, errWrongKey
		}
	}
	if keys.Box, err = seal.New([]byte(dataKey)); err != nil {
		return Keys{}, err
	}
	if !stored {
		ring = models.Keyring{
			Version:    seal.Version,
			DataKey:    master.Seal(dataKey, dataKeyOwner),
			ReceiptKey: keys.Box.Seal(string(seal.NewKey()), "receipt key"),
		}
		if err := t.Create(&ring).Error; err != nil {
			return Keys{}, err
		}
	}
	seed, err := keys.Box.Open(ring.ReceiptKey, "receipt key")
	if err != nil {
		return Keys{}, err
	}
	keys.Signer, err = receipt.NewSigner(ed25519.NewKeyFromSeed([]byte(seed)))
	return keys, err
}

// lock reads the keyring. Until t ends, nobody else reads or changes it or the key files.
func lock(db models.DB, t *store.Tx) (ring models.Keyring, stored bool, err error) {
	if err := db.Serialize(t.DB, "keyring"); err != nil {
		return ring, false, err
	}
	stored, err = store.Find(t.Where("version = ?", seal.Version), &ring)
	return ring, stored, err
}

// load generates a key only for a new SQLite database. For any other, a
// new key could open nothing.
func (s MasterKey) load(newDatabase bool) ([]byte, error) {
	if len(s.Key) > 0 {
		return s.Key, nil
	}
	if s.Postgres {
		return nil, errors.New("master_key is required with Postgres: make one with `openssl rand -base64 32`")
	}
	path := filepath.Join(s.Dir, masterKeyFile)
	key, err := readKey(path)
	if errors.Is(err, os.ErrNotExist) && newDatabase {
		key = seal.NewKey()
		return key, writeKey(path, key, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("this database needs the master key that it was made with, or was last given by `handoff rekey`: restore the file, or set master_key: %v", err) //nolint:errorlint // not to be taken for a missing database
	}
	return key, nil
}
