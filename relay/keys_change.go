package relay

import (
	"context"
	"errors"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
)

// UpdateKey changes the settings that options sets.
func (r *Relay) UpdateKey(ctx context.Context, name string, options KeyOptions) error {
	return r.changeCreatedKey(ctx, name, "key.updated", func(_ *tx, key *models.Key) error {
		return r.configure(key, options)
	})
}

// RotateKey gives a key new credentials, and keeps its requests. For grace the
// old key works too, and callbacks carry both signatures.
func (r *Relay) RotateKey(ctx context.Context, name string, grace time.Duration) (credentials Credentials, err error) {
	if grace < 0 {
		return Credentials{}, invalid("the grace cannot be negative")
	}
	err = r.changeCreatedKey(ctx, name, "key.rotated", func(t *tx, key *models.Key) error {
		key.OldHash, key.OldSecret, key.OldUntil = key.Hash, key.Secret, t.now.Add(grace)
		credentials = r.newCredentials(key)
		return nil
	})
	return credentials, err
}

// RevokeKey ends a key for good, with its open requests and its grants.
func (r *Relay) RevokeKey(ctx context.Context, name string) error {
	err := r.changeCreatedKey(ctx, name, "key.revoked", func(t *tx, key *models.Key) error {
		key.RevokedAt = t.now
		if err := t.removeResumeButton(key); err != nil {
			return err
		}
		return t.stopKey(key)
	})
	if err != nil && !errors.Is(err, errRevoked) {
		return err
	}
	return r.finishStop(ctx, name)
}

var errRevoked = refuse(Conflict, "that key is revoked, which is for good: create one under a new name")

// changeCreatedKey runs changeKey in a transaction, and refuses the built-in key.
func (r *Relay) changeCreatedKey(ctx context.Context, name, event string, change func(*tx, *models.Key) error) error {
	if name == anonymousKey {
		return invalid("the anonymous key is built in: pause it, or change the config's anonymous section")
	}
	return r.write(ctx, func(t *tx) error { return t.changeKey(name, event, actor{}, change) })
}

// changeKey locks a key, changes it, and audits that.
func (t *tx) changeKey(name, event string, by actor, change func(*tx, *models.Key) error) error {
	var key models.Key
	found, err := store.Find(t.Locking().Where("name = ?", cleanText(name)), &key)
	switch {
	case err != nil:
		return err
	case !found:
		return refuse(NotFound, "there is no key named %q: `handoff keys list` shows the names", name)
	case key.RevokedAt != 0:
		return errRevoked
	}
	if err := change(t, &key); err != nil {
		return err
	}
	if err := t.Select("*").Updates(&key).Error; err != nil {
		return err
	}
	t.AfterCommit(t.r.keys.byHash.Clear)
	return t.audit(keyEvent(event, name, by))
}
