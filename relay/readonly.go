package relay

import (
	"context"

	"github.com/handoff/handoff/relay/internal/policy"
	"github.com/handoff/handoff/relay/internal/store"
)

// While the database refuses writes, an agent can still read an outcome that is
// stored. Nothing here gives consent that no commit has given.

// uncounted passes on the error from admitting a call that only reads. If the
// call could not be counted it goes ahead, unless the policy denies it.
func (c call) uncounted(err error) error {
	switch {
	case !store.Unwritable(err):
		return err
	case c.rule.Outcome == policy.Deny:
		return c.errDenied()
	default:
		return nil
	}
}

// readAsEnded reads a request whose expiry or cancellation could not be stored. It
// reads again because an answer may have committed first. Any later one is refused.
func (r *Relay) readAsEnded(ctx context.Context, id string, load loadScope) (*record, error) {
	db := r.db.Read(ctx)
	rec, err := loadRecord(db, db, id, load)
	if err != nil {
		return nil, err
	}
	if status, due := rec.dueStatus(r.now()); due {
		rec.Status = string(status)
		rec.Version++
	}
	return rec, nil
}

// replayReadOnly finds the requests that drafts repeat, with no transaction. It
// returns writeErr if any of them is new.
func (a *Agent) replayReadOnly(ctx context.Context, writeErr error, drafts ...*draft) ([]*record, error) {
	if len(drafts) == 0 {
		return nil, writeErr
	}
	recs := make([]*record, len(drafts))
	for i, d := range drafts {
		id, err := a.repeatedID(a.r.db.Read(ctx), d)
		if err != nil {
			return nil, err
		}
		if id == "" {
			return nil, writeErr
		}
		if recs[i], err = a.r.currentState(ctx, id); err != nil {
			return nil, err
		}
		if err := recs[i].loadPrompts(a.r.db.Read(ctx)); err != nil {
			return nil, err
		}
	}
	return recs, nil
}
