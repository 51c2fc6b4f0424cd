package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text/words"
)

// PolicyWarnings says what is amiss in a key's stored policy, such as an entry
// that can never match.
func (o *Operator) PolicyWarnings(ctx context.Context, name string) ([]string, error) {
	stored, err := o.r.storedPolicy(ctx, name)
	return stored.Warnings(), err
}

// PolicyRoutes returns the routes that a key's stored policy names.
func (o *Operator) PolicyRoutes(ctx context.Context, name string) ([]string, error) {
	stored, err := o.r.storedPolicy(ctx, name)
	return stored.Routes(), err
}

// storedPolicy returns nil for a key that has none.
func (r *Relay) storedPolicy(ctx context.Context, name string) (*policy.Policy, error) {
	var key models.Key
	found, err := store.Find(r.db.Read(ctx).Where("name = ?", words.Clean(name)), &key)
	if err != nil || !found || key.Policy == "" {
		return nil, err
	}
	return policy.Load([]byte(key.Policy))
}
