package relay

import (
	"context"

	"github.com/handoff/handoff/relay/api"
)

// RevokeGrant ends a grant, and has its prompts redrawn.
func (o *Operator) RevokeGrant(ctx context.Context, id string) error {
	return o.r.write(ctx, func(t *tx) error {
		rec, err := t.lock(id)
		switch {
		case api.CodeOf(err) == api.NotFound, err == nil && rec.Grant == nil:
			return api.Refuse(api.NotFound, "there is no grant with that id: `handoff grants list` shows the ids")
		case err != nil:
			return err
		}
		return t.revokeGrant(rec, byOperator())
	})
}
