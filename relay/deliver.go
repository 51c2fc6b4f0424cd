package relay

import (
	"context"
	"errors"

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

// sendOnCommit has a new request's prompts sent. Where there is room they are
// leased at birth and posted straight from memory.
func (t *tx) sendOnCommit(rec *record) {
	for i := range rec.prompts {
		prompt := &rec.prompts[i]
		if rec.HasScreenshot || !t.r.deliveries.hasRoom(prompt.Lane) { // an image is too large to wait in memory
			t.afterCommit(t.r.deliveries.wake)
			continue
		}
		prompt.Owner, prompt.DueAt = t.r.owner, t.now.Add(lease)
		t.afterCommit(func() {
			t.r.deliveries.queue(job{ID: prompt.ID, Lane: prompt.Lane, fresh: func(ctx context.Context) error {
				return t.r.send(ctx, rec, *prompt, nil)
			}})
		})
	}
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

	delivery.Place, delivery.MessageID = ref.Place, ref.ID
	sent := &sending{Delivery: delivery, shown: rec.Version}
	if attacher, attaches := channel.(Attacher); posting {
		sent.PostedAt = r.now()
		sent.attach = attaches && delivery.Purpose == purposePrompt && attacher.HasAttachments(m)
	}
	return r.recordSent(ctx, sent)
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
