package relay

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
)

// What a delivery is for.
const (
	purposePrompt     = "prompt"
	purposeAttachment = "attachment"
	purposeReminder   = "reminder"
)

// How far a delivery has got.
const (
	stateQueued  = "queued"
	stateSent    = "sent"
	stateFailed  = "failed"
	stateSkipped = "skipped"
)

const (
	maxBackoff    = time.Minute
	maxRetryAfter = time.Hour
	// maxRedraws is about a day's tries. A prompt has no such limit: it is tried
	// for as long as its request is pending.
	maxRedraws = 1500
	maxError   = 300
)

// queueFirstPrompts stores a new request's prompts. Where there is room they are
// leased at birth and posted straight from memory once the request is committed.
func (t *tx) queueFirstPrompts(rec *record, prompts []models.Delivery, screenshot []byte) error {
	if len(prompts) == 0 {
		return nil
	}
	for i := range prompts {
		prompt := &prompts[i]
		if !t.r.deliveries.hasRoom(prompt.Lane) {
			t.afterCommit(t.r.deliveries.wake)
			continue
		}
		prompt.Owner, prompt.DueAt = t.r.owner, t.now.Add(lease)
		t.afterCommit(func() {
			t.r.deliveries.queue(job{ID: prompt.ID, Lane: prompt.Lane, fresh: func(ctx context.Context) error {
				return t.r.send(ctx, rec, *prompt, screenshot)
			}})
		})
	}
	rec.prompts = prompts
	return t.Create(&prompts).Error
}

// queueUnder stores a message that goes under a posted prompt.
func (t *tx) queueUnder(prompt models.Delivery, purpose string) error {
	address, err := t.r.box.Open(prompt.Address, prompt.ID)
	if err != nil {
		return err
	}
	under := prompt
	under.ID, under.Purpose, under.State, under.Error = newRowID(t.now), purpose, stateQueued, ""
	under.Address = t.r.box.Seal(address, under.ID)
	under.ParentID, under.MessageID, under.PostedAt = prompt.MessageID, "", 0
	under.Job = t.newJob(prompt.Lane)
	t.afterCommit(t.r.deliveries.wake)
	return t.Create(&under).Error
}

// deliver does the job of a claimed delivery, from what is stored now.
func (r *Relay) deliver(ctx context.Context, id string) error {
	db := r.db.Read(ctx)
	var delivery models.Delivery
	if mine, err := find(db.Where("id = ? AND owner = ?", id, r.owner), &delivery); err != nil || !mine {
		return err
	}
	rec, err := r.current(ctx, delivery.RequestID)
	if err != nil {
		return err
	}
	var screenshot []byte
	if delivery.State == stateQueued {
		if screenshot, err = rec.loadScreenshot(db); err != nil {
			return err
		}
	}
	return r.send(ctx, rec, delivery, screenshot)
}

// send posts or redraws one message, and stores what came of it.
func (r *Relay) send(ctx context.Context, rec *record, delivery models.Delivery, screenshot []byte) error {
	m, err := r.message(rec, delivery)
	if err != nil {
		return err
	}
	m.Screenshot = screenshot
	channel, posting := r.channels[delivery.Via], delivery.State == stateQueued
	var ref Ref
	switch {
	case posting && !rec.pending():
		return r.deliveries.finish(ctx, delivery.ID, func(t *tx) error { return t.endDelivery(delivery, stateSkipped, "") })
	case posting:
		ref, err = post(ctx, channel, delivery, m)
	default:
		ref = Ref{Place: delivery.Place, ID: delivery.MessageID}
		if editor, ok := channel.(Editor); ok {
			err = editor.Edit(ctx, ref, m)
		}
	}
	if err != nil {
		return r.sendFailed(ctx, delivery, err)
	}

	attacher, attaches := channel.(Attacher)
	attach := attaches && posting && delivery.Purpose == purposePrompt && attacher.HasAttachments(m)
	delivery.Place, delivery.MessageID = ref.Place, ref.ID
	if posting {
		delivery.PostedAt = r.now()
	}
	return r.deliveries.finish(ctx, delivery.ID, func(t *tx) error {
		if attach {
			if err := t.queueUnder(delivery, purposeAttachment); err != nil {
				return err
			}
		}
		return t.markSent(delivery, rec.Version)
	})
}

func post(ctx context.Context, channel Channel, delivery models.Delivery, m Message) (Ref, error) {
	prompt := Ref{Place: delivery.Place, ID: delivery.ParentID}
	attacher, attaches := channel.(Attacher)
	reminder, reminds := channel.(Reminder)
	switch {
	case channel == nil:
		return Ref{}, Permanent(errors.New(delivery.Via + " is not set up on this relay: its operator must add it to the config"))
	case delivery.Purpose == purposePrompt:
		return channel.Post(ctx, m)
	case delivery.Purpose == purposeAttachment && attaches:
		return Ref{}, attacher.Attach(ctx, prompt, m)
	case delivery.Purpose == purposeReminder && reminds:
		return reminder.Remind(ctx, prompt, m)
	default:
		return Ref{}, nil
	}
}

// markSent lets go of a delivery that shows the given version. If the request
// has moved on meanwhile, the delivery is due again at once.
func (t *tx) markSent(delivery models.Delivery, shown int) error {
	var dueAt []models.Time
	err := t.Raw(`UPDATE deliveries SET state = ?, error = '', place = ?, message_id = ?, posted_at = ?, owner = '', attempts = 0,
		due_at = CASE WHEN ? AND wanted_version > ? THEN CAST(? AS BIGINT) ELSE 0 END WHERE id = ? AND owner = ? RETURNING due_at`,
		stateSent, delivery.Place, delivery.MessageID, delivery.PostedAt,
		delivery.Purpose == purposePrompt && delivery.MessageID != "", shown, t.now, delivery.ID, t.r.owner).Scan(&dueAt).Error
	if len(dueAt) > 0 && dueAt[0] != 0 {
		t.afterCommit(t.r.deliveries.wake)
	}
	return err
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
	if hope || !rec.awaited() {
		return nil
	}
	return t.escalate(rec, true)
}
