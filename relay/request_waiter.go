package relay

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
)

// An answer to ask, the hook or the gate does nothing unless that process is still
// there to act on it. Each of its calls is noted in the request's HeardAt, and the
// sweep withdraws a request whose waiter has stopped calling.

const (
	// waiterTimeout must be longer than maxWait, as a waiter is silent while it waits.
	waiterTimeout = time.Minute
	// heardRecently saves a write for the call that follows a request's creation.
	heardRecently = time.Second
)

// abandonedAt is when the request is withdrawn unless its waiter calls, or zero for never.
func (rec *record) abandonedAt() models.Time {
	if rec.HeardAt == 0 || !rec.pending() {
		return 0
	}
	return rec.HeardAt.Add(waiterTimeout)
}

// noteWaiter records a call about the request. If it cannot, every waiter gets its
// full time again, as their calls may not have been recorded either.
func (r *Relay) noteWaiter(ctx context.Context, rec *record) {
	if rec.abandonedAt() == 0 || r.now().Sub(rec.HeardAt) < heardRecently {
		return
	}
	limited, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	err := r.write(limited, func(t *tx) error {
		return t.ExecLater("UPDATE requests SET heard_at = ? WHERE id = ?", t.now, rec.ID)
	})
	if err != nil && ctx.Err() == nil {
		r.uptime.Break(r.cfg.Now())
	}
}

// lostWaiter reports whether a locked request's waiter has been silent for too long.
// Only the time in which this process could have heard it counts, so HeardAt moves up
// to the end of the last outage, for the caller to save.
func (t *tx) lostWaiter(rec *record) bool {
	if rec.HeardAt == 0 {
		return false
	}
	rec.HeardAt = max(rec.HeardAt, models.At(t.r.uptime.Tick(t.now.UTC())))
	return rec.abandonedAt() <= t.now
}

// wereAbandoned reports whether a call's requests ended for want of a waiter, and
// with no refusal by a person.
func wereAbandoned(recs []*record) bool {
	return slices.ContainsFunc(recs, func(rec *record) bool { return rec.cancelReason() == api.CancelAbandoned }) &&
		!slices.ContainsFunc(recs, func(rec *record) bool { return rec.status() == api.StatusDenied })
}

// makeRoomToAskAgain frees the idempotency keys of a call's locked requests.
func (t *tx) makeRoomToAskAgain(recs []*record) error {
	for _, rec := range recs {
		if rec.pending() {
			if err := t.cancel(rec, api.CancelAbandoned); err != nil {
				return err
			}
		}
		if err := t.ExecLater("UPDATE requests SET idempotency_key = '' WHERE id = ?", rec.ID); err != nil {
			return err
		}
	}
	return nil
}
