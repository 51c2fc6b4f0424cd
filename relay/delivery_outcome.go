package relay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/text/words"
)

const (
	maxBackoff    = time.Minute
	maxRetryAfter = time.Hour
	// maxRedraws is about one day of retries, for a notice too. A prompt has no such
	// limit: it is tried for as long as its request is pending.
	maxRedraws = 1500
	maxError   = 300
)

// leasedOrOutdated selects the delivery that an edit was for, by its id, this
// process's name and the version that the edit showed. A process that was frozen
// past its lease may have put an old version over another's newer one. It then
// takes the row from whoever has it, so that the prompt is drawn once more.
const leasedOrOutdated = "id = ? AND (owner = ? OR wanted_version > ?)"

// A sentMessage is a post or a redraw that succeeded.
type sentMessage struct {
	models.Delivery
	shown  int  // the request's version
	attach bool // its attachments are to follow
}

// inTransaction returns a function that runs store in a transaction.
func (r *Relay) inTransaction(store func(*tx) error) func(context.Context) error {
	return func(ctx context.Context) error { return r.write(ctx, store) }
}

func storeSent(t *tx, group []*sentMessage) (err error) {
	// Lock them in the same order as a pause does, to avoid a deadlock.
	slices.SortFunc(group, func(a, b *sentMessage) int { return cmp.Compare(a.RequestID, b.RequestID) })
	for _, s := range group {
		err = cmp.Or(err, s.store(t))
	}
	return err
}

// store ends the delivery's lease. If the request is newer than the version shown,
// the delivery is due again at once.
func (s *sentMessage) store(t *tx) error {
	if s.State == api.StateSent {
		if s.attach {
			if err := t.queueFollowUp(s.Delivery, models.PurposeEditedText); err != nil {
				return err
			}
		}
		return t.ExecLater(`UPDATE deliveries SET shown_edits = ?, error = '', owner = '', attempts = 0,
			due_at = CASE WHEN wanted_version > ? THEN CAST(? AS BIGINT) ELSE 0 END WHERE `+leasedOrOutdated,
			s.ShownEdits, s.shown, t.now, s.ID, t.r.owner, s.shown)
	}
	t.lookForCopy(s.Delivery)
	if s.attach {
		if err := t.queueFollowUp(s.Delivery, models.PurposeAttachment); err != nil {
			return err
		}
	}
	return t.ExecLater(`UPDATE deliveries SET state = ?, error = '', place = ?, message_id = ?, posted_at = ?, shown_edits = ?, owner = '', attempts = 0,
		due_at = CASE WHEN ? AND wanted_version > ? THEN CAST(? AS BIGINT) ELSE 0 END WHERE id = ? AND owner = ?`,
		api.StateSent, s.Place, s.MessageID, s.PostedAt, s.ShownEdits, s.Purpose == models.PurposePrompt && s.MessageID != "", s.shown, t.now, s.ID, t.r.owner)
}

// endDelivery ends the lease of a delivery that was never posted. If a click has
// meanwhile shown that it was, it stays sent and is redrawn.
func (t *tx) endDelivery(delivery models.Delivery, state, why string) error {
	if state == api.StateSkipped {
		t.lookForCopy(delivery)
	}
	return t.Exec(`UPDATE deliveries SET owner = '', error = ?,
		state = CASE WHEN message_id = '' THEN ? ELSE state END,
		due_at = CASE WHEN message_id = '' THEN 0 ELSE CAST(? AS BIGINT) END WHERE id = ? AND owner = ?`,
		why, state, t.now, delivery.ID, t.r.owner).Error
}

// sendFailed schedules another try, or gives the delivery up. shown is the version
// of the request that was being sent.
func (r *Relay) sendFailed(delivery models.Delivery, shown int, cause error) (result outbox.Result) {
	why := words.Clean(cause.Error()[:min(len(cause.Error()), maxError)])
	_, permanent := errors.AsType[api.PermanentError](cause)
	wait := min(time.Second<<min(delivery.Attempts, 6), maxBackoff)
	limit, limited := errors.AsType[api.RateLimitError](cause)
	if limited {
		wait = min(max(limit.Wait, pollEvery), maxRetryAfter)
		result.RetryAfter, result.Limited = wait, limitedLanes(limit.Scope, deliveryLane(delivery))
	} else {
		delivery.Attempts++
	}
	redraw := delivery.State == api.StateSent
	r.log.Warn("a message could not be sent", "request_id", delivery.RequestID, "via", delivery.Via, "to", delivery.Recipient,
		"purpose", delivery.Purpose, "redraw", redraw, "for_good", permanent, "error", why)
	r.cfg.Hooks.sendFailed(delivery.Via, permanent)

	dueAt := r.now().Add(wait)
	result.Store = r.inTransaction(func(t *tx) error {
		const update = "UPDATE deliveries SET owner = '', error = ?, attempts = ?, due_at = ? WHERE "
		switch {
		case delivery.Purpose == models.PurposeNotice && (permanent || delivery.Attempts > maxRedraws):
			return t.endDelivery(delivery, api.StateFailed, why)
		case permanent && !redraw:
			return t.failDelivery(delivery, why)
		case redraw && (permanent || delivery.Attempts > maxRedraws):
			dueAt = 0
		case redraw && !limited: // an edit that timed out may have landed
			return t.Exec(update+leasedOrOutdated, why, delivery.Attempts, dueAt, delivery.ID, r.owner, shown).Error
		}
		return t.Exec(update+"id = ? AND owner = ?", why, delivery.Attempts, dueAt, delivery.ID, r.owner).Error
	})
	return result
}

// failDelivery marks a delivery as permanently failed. The last prompt to fail
// escalates the request, or makes it unreachable.
func (t *tx) failDelivery(delivery models.Delivery, why string) error {
	rec, err := t.lock(delivery.RequestID)
	if err != nil {
		return err
	}
	if err := t.endDelivery(delivery, api.StateFailed, why); err != nil {
		return err
	}
	if err := rec.LoadPrompts(t.DB); err != nil {
		return err
	}
	if !rec.ExpectsAnswer() || !t.team.Unreachable(rec) {
		return nil
	}
	return t.escalate(rec, true)
}

// limitedLanes returns the lanes that are paused when a call in lane meets a limit of this scope.
func limitedLanes(s api.LimitScope, lane outbox.Lane) outbox.Lane {
	switch s {
	case api.LimitMethod:
		return outbox.Lane{Channel: lane.Channel, Method: lane.Method}
	case api.LimitChannel:
		return outbox.Lane{Channel: lane.Channel}
	default:
		return lane
	}
}
