package relay

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
)

const (
	maxBackoff    = time.Minute
	maxRetryAfter = time.Hour
	// maxRedraws is about a day's tries. A prompt has no such limit: it is tried
	// for as long as its request is pending.
	maxRedraws = 1500
	maxError   = 300
)

// A sending is a post or a redraw that has gone through.
type sending struct {
	models.Delivery
	shown  int  // the request's version
	attach bool // its attachments are to follow
}

// recordSent stores a sending with the others of its lane or, if that fails, alone.
func (r *Relay) recordSent(ctx context.Context, s *sending) error {
	if r.sendings.write(ctx, r, s.Lane, s, storeTogether) == nil {
		return nil
	}
	return r.deliveries.finish(ctx, s.ID, s.store)
}

func storeTogether(t *tx, group []*sending) (err error) {
	// The order in which a pause locks them.
	slices.SortFunc(group, func(a, b *sending) int { return cmp.Compare(a.RequestID, b.RequestID) })
	for _, s := range group {
		err = cmp.Or(err, s.store(t))
	}
	return err
}

// store lets go of the delivery. If its request has moved on from the version
// shown, it is due again at once.
func (s *sending) store(t *tx) error {
	if s.attach {
		if err := t.queueUnder(s.Delivery, purposeAttachment); err != nil {
			return err
		}
	}
	return t.later().Exec(`UPDATE deliveries SET state = ?, error = '', place = ?, message_id = ?, posted_at = ?, owner = '', attempts = 0,
		due_at = CASE WHEN ? AND wanted_version > ? THEN CAST(? AS BIGINT) ELSE 0 END WHERE id = ? AND owner = ?`,
		stateSent, s.Place, s.MessageID, s.PostedAt, s.Purpose == purposePrompt && s.MessageID != "", s.shown, t.now, s.ID, t.r.owner).Error
}

// endDelivery lets go of a delivery that was never posted. If a click has
// meanwhile shown that it was, it stays sent and is redrawn.
func (t *tx) endDelivery(delivery models.Delivery, state, why string) error {
	return t.Exec(`UPDATE deliveries SET owner = '', error = ?,
		state = CASE WHEN message_id = '' THEN ? ELSE state END,
		due_at = CASE WHEN message_id = '' THEN 0 ELSE CAST(? AS BIGINT) END WHERE id = ? AND owner = ?`,
		why, state, t.now, delivery.ID, t.r.owner).Error
}

// sendFailed schedules another try, or gives the delivery up.
func (r *Relay) sendFailed(ctx context.Context, delivery models.Delivery, cause error) error {
	why := storable(cause.Error()[:min(len(cause.Error()), maxError)])
	_, permanent := errors.AsType[permanentError](cause)
	wait := min(time.Second<<min(delivery.Attempts, 6), maxBackoff)
	if limited, ok := errors.AsType[retryAfterError](cause); ok {
		wait = min(max(limited.wait, pollEvery), maxRetryAfter)
		r.deliveries.pause(delivery.Lane, wait)
	} else {
		delivery.Attempts++
	}
	r.log.Warn("a message could not be sent", "request_id", delivery.RequestID, "via", delivery.Via, "to", delivery.Recipient,
		"purpose", delivery.Purpose, "redraw", delivery.State == stateSent, "for_good", permanent, "error", why)
	r.cfg.Hooks.sendFailed(delivery.Via, permanent)

	return r.deliveries.finish(ctx, delivery.ID, func(t *tx) error {
		dueAt := t.now.Add(wait)
		switch {
		case permanent && delivery.State == stateQueued:
			return t.giveUp(delivery, why)
		case delivery.State == stateSent && (permanent || delivery.Attempts > maxRedraws):
			dueAt = 0
		}
		return t.Exec("UPDATE deliveries SET owner = '', error = ?, attempts = ?, due_at = ? WHERE id = ? AND owner = ?",
			why, delivery.Attempts, dueAt, delivery.ID, r.owner).Error
	})
}

// giveUp fails a delivery for good. The last prompt to fail escalates the
// request, or makes it unreachable.
func (t *tx) giveUp(delivery models.Delivery, why string) error {
	rec, err := t.lock(delivery.RequestID)
	if err != nil {
		return err
	}
	if err := t.endDelivery(delivery, stateFailed, why); err != nil {
		return err
	}
	if err := rec.loadPrompts(t.DB); err != nil {
		return err
	}
	hope := slices.ContainsFunc(rec.prompts, func(p models.Delivery) bool { return p.State != stateFailed })
	if hope || !rec.expectsAnswer() {
		return nil
	}
	return t.escalate(rec, true)
}
