package keyring

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
)

// nextKeyFile holds a generated key from before the commit that starts to use it
// until its rename, so that the key that opens the database is always on the disk.
const nextKeyFile = masterKeyFile + ".new"

// A Change replaces the master key. The commit of [Change.Wrap] decides it: before,
// the old key opens the database, and after, the new one does.
type Change struct {
	From     MasterKey
	To       []byte // generated if empty
	Progress func(step string)
}

// Wrap encrypts the data key with the new master key, and returns the file in which
// it kept the old one, if that was generated.
func (c Change) Wrap(db models.DB, t *store.Tx) (kept string, err error) {
	generated := len(c.From.Key) == 0
	if !generated && len(c.To) == 0 {
		return "", errors.New("master_key is set in the config, which handoff does not write: make a key with `openssl rand -base64 32`, store it, and give it in $HANDOFF_NEW_MASTER_KEY")
	}
	ring, _, err := lock(db, t)
	if err != nil {
		return "", err
	}
	if _, err := c.From.finishChange(ring); err != nil {
		return "", err
	}
	old, err := c.From.load(false)
	if err != nil {
		return "", err
	}
	dataKey, ok := unwrap(ring, old)
	if !ok {
		return "", errWrongKey
	}
	next := c.To
	if len(next) == 0 {
		next = seal.NewKey()
	}
	if bytes.Equal(next, old) {
		return "", errors.New("the new master key is the one in use: make another with `openssl rand -base64 32`")
	}
	master, err := seal.New(next)
	if err != nil {
		return "", fmt.Errorf("new master key: %w", err)
	}
	if generated {
		if kept, err = c.writeFiles(old, next); err != nil {
			return "", err
		}
	}
	if err := t.Model(&ring).Update("data_key", master.Seal(dataKey, dataKeyOwner)).Error; err != nil {
		return "", err
	}
	c.Progress("Encrypted the data key with the new master key")
	return kept, nil
}

func (c Change) writeFiles(old, next []byte) (kept string, err error) {
	path := filepath.Join(c.From.Dir, masterKeyFile)
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() && len(c.To) == 0 {
		return "", fmt.Errorf("%s is a link, and a new key would be stored in its place: give the new key in $HANDOFF_NEW_MASTER_KEY", path)
	}
	if kept, err = oldKeyPath(path, old); err != nil {
		return "", err
	}
	if err := writeKey(kept, old, info); err != nil {
		return "", err
	}
	c.Progress("Kept the old master key")
	if len(c.To) == 0 {
		if err := writeKey(filepath.Join(c.From.Dir, nextKeyFile), next, info); err != nil {
			return "", err
		}
		c.Progress("Generated a new master key")
	}
	return kept, nil
}

// oldKeyPath returns the first numbered name that is free, or that an interrupted
// change gave to the same key. No earlier key is ever overwritten.
func oldKeyPath(path string, key []byte) (string, error) {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.old-%d", path, n)
		if _, err := os.Lstat(name); errors.Is(err, fs.ErrNotExist) {
			return name, nil
		} else if err != nil {
			return "", err
		}
		if there, err := readKey(name); err == nil && bytes.Equal(there, key) {
			return name, nil
		}
	}
}

// Finish replaces or removes the old key's file. Call it in a later transaction than [Change.Wrap].
func (c Change) Finish(db models.DB, t *store.Tx) error {
	if len(c.From.Key) > 0 {
		return nil
	}
	if len(c.To) > 0 {
		return os.Remove(filepath.Join(c.From.Dir, masterKeyFile))
	}
	ring, _, err := lock(db, t)
	if err == nil {
		_, err = c.From.finishChange(ring)
	}
	return err
}

// finishChange renames a generated key into place if its change was committed. The
// source that it returns gives that key even if the rename fails.
func (s MasterKey) finishChange(ring models.Keyring) (MasterKey, error) {
	if len(s.Key) > 0 || s.Postgres {
		return s, nil
	}
	path := filepath.Join(s.Dir, nextKeyFile)
	next, _ := readKey(path) // there is usually no such file
	if _, ok := unwrap(ring, next); !ok {
		return s, nil
	}
	s.Key = next
	return s, rename(path, filepath.Join(s.Dir, masterKeyFile))
}

func unwrap(ring models.Keyring, masterKey []byte) (dataKey string, ok bool) {
	master, err := seal.New(masterKey)
	if err != nil {
		return "", false
	}
	dataKey, err = master.Open(ring.DataKey, dataKeyOwner)
	return dataKey, err == nil && dataKey != ""
}
