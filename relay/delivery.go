package relay

import (
	"context"
	"errors"
	"slices"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/internal/team"
)

// deliver loads a leased delivery and its request, and sends the message.
func (r *Relay) deliver(ctx context.Context, id string) (outbox.Result, error) {
	db := r.db.Read(ctx)
	var delivery models.Delivery
	if mine, err := store.Find(db.Where("id = ? AND owner = ?", id, r.owner), &delivery); err != nil || !mine {
		return outbox.Result{}, err
	}
	if delivery.Purpose == models.PurposeNotice {
		return r.deliverNotice(ctx, delivery)
	}
	rec, err := r.current(ctx, delivery.RequestID)
	if err != nil {
		return outbox.Result{}, err
	}
	var screenshot []byte
	if delivery.State == api.StateQueued && delivery.Purpose != models.PurposeEditedText {
		if screenshot, err = rec.LoadScreenshot(db); err != nil {
			return outbox.Result{}, err
		}
	}
	return r.send(ctx, rec, delivery, screenshot)
}

// send posts or redraws one message, and returns what came of it.
func (r *Relay) send(ctx context.Context, rec *record.Record, delivery models.Delivery, screenshot []byte) (outbox.Result, error) {
	m, err := r.message(rec, delivery)
	if err != nil {
		return outbox.Result{}, err
	}
	standing, err := r.standing(r.db.Read(ctx), r.team(), rec, delivery)
	if err != nil {
		return outbox.Result{}, err
	}
	if m.Screenshot = screenshot; standing == team.OffRoute {
		m = closedMessage(m)
	}
	channel, posting := r.channels[delivery.Via], delivery.State == api.StateQueued
	var ref api.Ref
	switch {
	case posting && delivery.Purpose != models.PurposeEditedText && !rec.Pending():
		return outbox.Result{Store: r.inTransaction(func(t *tx) error { return t.endDelivery(delivery, api.StateSkipped, "") })}, nil
	case standing == team.MaybeOnRoute:
		err = errMaybeOnRoute
	case posting && standing == team.OffRoute:
		return r.drop(delivery), nil
	case posting:
		ref, err = post(ctx, channel, delivery, m)
	default:
		ref = api.Ref{Place: delivery.Place, ID: delivery.MessageID}
		if editor, ok := channel.(api.Editor); ok {
			err = editor.Edit(ctx, ref, m)
		}
	}
	if err != nil {
		return r.sendFailed(delivery, rec.Version, err), nil
	}
	if standing == team.OffRoute {
		return r.drop(delivery), nil
	}

	delivery.Place, delivery.MessageID = ref.Place, ref.ID
	sent := &sentMessage{Delivery: delivery, shown: rec.Version}
	if attacher, attaches := channel.(api.Attacher); posting {
		sent.PostedAt = r.now()
		sent.attach = attaches && delivery.Purpose == models.PurposePrompt && attacher.HasAttachments(m)
	} else {
		sent.attach = attaches && rec.Edits > delivery.ShownEdits && attacher.HasAttachments(m)
	}
	sent.ShownEdits = rec.Edits
	save := func(ctx context.Context) error { return r.sentMessages.write(ctx, r, sent.Lane, sent, storeSent) }
	return outbox.Result{Sent: true, Store: save}, nil
}

func post(ctx context.Context, channel api.Channel, delivery models.Delivery, m api.Message) (api.Ref, error) {
	prompt := api.Ref{Place: delivery.Place, ID: delivery.ParentID}
	attacher, attaches := channel.(api.Attacher)
	reminder, reminds := channel.(api.Reminder)
	switch {
	case channel == nil:
		return api.Ref{}, api.Permanent(errors.New(delivery.Via + " is not set up on this relay: its operator must add it to the config"))
	case delivery.Purpose == models.PurposePrompt:
		return channel.Post(ctx, m)
	case delivery.Purpose == models.PurposeReminder && delivery.Link:
		m.Reminder = true
		return channel.Post(ctx, m)
	case (delivery.Purpose == models.PurposeAttachment || delivery.Purpose == models.PurposeEditedText) && attaches:
		return api.Ref{}, attacher.Attach(ctx, prompt, m)
	case delivery.Purpose == models.PurposeReminder && reminds:
		return reminder.Remind(ctx, prompt, m)
	default:
		return api.Ref{}, nil
	}
}

// message builds the Message for one of a request's deliveries.
func (r *Relay) message(rec *record.Record, delivery models.Delivery) (api.Message, error) {
	current := r.team()
	route := current.Routes[delivery.Route]
	address, addressErr := r.box.Open(delivery.Address, delivery.ID)
	request, requestErr := rec.Shown(r.box, r.now())
	m := api.Message{
		DeliveryID:   delivery.ID,
		Address:      address,
		Shared:       !delivery.Personal,
		Voted:        delivery.Personal && slices.Contains(rec.Approvers, delivery.Recipient),
		Barred:       delivery.Personal && current.Barred(rec, delivery.Recipient),
		TypedReplies: route.TypedReplies && !delivery.Link,
		Request:      request,
	}
	switch {
	case delivery.Link:
		m.Link = r.link(delivery.ID)
		m.AgentSupplied = team.AgentSupplied(delivery)
	case delivery.Personal:
		m.Mentions = []string{address}
	default:
		for _, person := range route.People {
			if id := current.People[person][delivery.Via]; id != "" {
				m.Mentions = append(m.Mentions, id)
			}
		}
	}
	return m, errors.Join(addressErr, requestErr)
}
