package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
)

// lock loads a request for changing. One that is past its deadline, or whose key
// was stopped, is ended first, so that no caller can act on it whether or not the
// background work has reached it.
func (t *tx) lock(id string) (*record.Record, error) { return t.lockRecord(id, record.Whole) }

// lockState is lock without the request's content.
func (t *tx) lockState(id string) (*record.Record, error) { return t.lockRecord(id, record.StateOnly) }

func (t *tx) lockRecord(id string, load record.Scope) (*record.Record, error) {
	return t.endIfDue(record.Load(t.r.box, t.DB, t.Locking(), id, load))
}

// endIfDue takes the result of locking a request, and ends the request if it is due.
func (t *tx) endIfDue(rec *record.Record, err error) (*record.Record, error) {
	if err != nil {
		return nil, err
	}
	t.now = t.r.now() // getting the lock may have taken a while
	if status, due := rec.DueStatus(t.now); due {
		return rec, t.transition(rec, status, api.Actor{})
	}
	return rec, nil
}

// current reads a request's current state. If it is due to end, that is committed
// first, because another transaction could be storing an answer.
func (r *Relay) current(ctx context.Context, id string) (*record.Record, error) {
	return r.readRecord(ctx, id, record.Whole)
}

// currentState is current without the request's content.
func (r *Relay) currentState(ctx context.Context, id string) (*record.Record, error) {
	return r.readRecord(ctx, id, record.StateOnly)
}

func (r *Relay) readRecord(ctx context.Context, id string, load record.Scope) (*record.Record, error) {
	db := r.db.Read(ctx)
	rec, err := record.Load(r.box, db, db, id, load)
	if err != nil {
		return nil, err
	}
	if _, due := rec.DueStatus(r.now()); due {
		err = r.write(ctx, func(t *tx) (err error) {
			rec, err = t.lockRecord(id, load)
			return err
		})
	}
	if store.Unwritable(err) {
		return r.readAsEnded(ctx, id, load)
	}
	return rec, err
}

// newRowID is unique across relays, so that no button made by one can name a
// delivery of another. It is not a secret.
func (t *tx) newRowID() string { return models.NewID(t.r.cfg.Now(), 14) }
