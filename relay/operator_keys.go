package relay

import (
	"context"
	"encoding/json"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text/words"
)

// A KeyDetail is a key's settings, without its secrets.
type KeyDetail struct {
	Key
	// Policy is the stored policy as JSON, which a key can be given again, or nil.
	Policy         json.RawMessage `json:"policy"`
	PolicyWarnings []string        `json:"policy_warnings,omitempty"`
	PausedAt       time.Time       `json:"paused_at,omitzero"`
	RevokedAt      time.Time       `json:"revoked_at,omitzero"`
	// OldKeyUntil is set while the key from before a rotation still works.
	OldKeyUntil time.Time `json:"old_key_until,omitzero"`
}

// Key describes one key.
func (o *Operator) Key(ctx context.Context, name string) (KeyDetail, error) {
	var row models.Key
	found, err := store.Find(o.r.db.Read(ctx).Where("name = ?", words.Clean(name)), &row)
	if err != nil {
		return KeyDetail{}, err
	}
	if !found {
		return KeyDetail{}, errNoKey(name)
	}
	key, err := o.r.describeKey(row)
	detail := KeyDetail{Key: key, Policy: policy.JSON(row.Policy), PausedAt: row.PausedAt.UTC(), RevokedAt: row.RevokedAt.UTC()}
	if row.OldUntil > o.r.now() && row.RevokedAt == 0 {
		detail.OldKeyUntil = row.OldUntil.UTC()
	}
	if row.Policy != "" {
		// A policy that does not load is still shown, so that it can be mended.
		if loaded, err := policy.Load([]byte(row.Policy)); err != nil {
			detail.PolicyWarnings = []string{err.Error()}
		} else {
			detail.PolicyWarnings = loaded.Warnings()
		}
	}
	return detail, err
}
