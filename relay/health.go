package relay

import (
	"context"
	"errors"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
)

// Ready returns an error if the database cannot be read or written. If it refuses
// writes, that is an [*Error] with the cause and the fix. Ready makes at most one
// test write every few seconds, however often it is called.
func (r *Relay) Ready(ctx context.Context) error {
	if err := r.db.Read(ctx).Exec("SELECT 1 FROM keyrings").Error; err != nil {
		return err
	}
	err := r.health.Check(ctx)
	if cause, ok := errors.AsType[*models.UnwritableError](err); ok {
		return api.Refuse(api.Internal, "%s", cause.Reason)
	}
	return err
}

// Hooks are told what happens in this process, for metrics. They must not block.
// Any may be nil.
type Hooks struct {
	// Made is called for each new request, and with StatusWouldRequest for each
	// watch-only call.
	Made func(kind api.Kind, status api.Status)
	// Answered is called when a person's answer ends a request's wait.
	Answered func(kind api.Kind, took time.Duration)
	// Settled is called when a request reaches its last status.
	Settled func(kind api.Kind, status api.Status)
	// SendFailed is called for each failed try at a message or, with via
	// "callback", at a callback.
	SendFailed func(via string, forGood bool)
}

func (h Hooks) made(kind api.Kind, status api.Status) {
	if h.Made != nil {
		h.Made(kind, status)
	}
}

func (h Hooks) changed(rec *record.Record, by api.Actor) {
	if h.Answered != nil && by.Name != "" {
		h.Answered(api.Kind(rec.Kind), rec.AnsweredAt.Sub(rec.CreatedAt))
	}
	if h.Settled != nil && !rec.Open() {
		h.Settled(api.Kind(rec.Kind), api.Status(rec.Status))
	}
}

func (h Hooks) sendFailed(via string, forGood bool) {
	if h.SendFailed != nil {
		h.SendFailed(via, forGood)
	}
}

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
func (r *Relay) readAsEnded(ctx context.Context, id string, load record.Scope) (*record.Record, error) {
	db := r.db.Read(ctx)
	rec, err := record.Load(r.box, db, db, id, load)
	if err != nil {
		return nil, err
	}
	if status, due := rec.DueStatus(r.now()); due {
		rec.Status = string(status)
		rec.Version++
	}
	return rec, nil
}

// replayReadOnly finds the requests that drafts repeat, with no transaction. It
// returns writeErr if any of them is new.
func (a *Agent) replayReadOnly(ctx context.Context, writeErr error, drafts ...*draft) ([]*record.Record, error) {
	if len(drafts) == 0 {
		return nil, writeErr
	}
	recs := make([]*record.Record, len(drafts))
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
		if err := recs[i].LoadPrompts(a.r.db.Read(ctx)); err != nil {
			return nil, err
		}
	}
	return recs, nil
}
