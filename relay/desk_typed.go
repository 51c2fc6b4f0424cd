package relay

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/words"
)

// A message that is not a direct reply must not answer the wrong prompt. It is
// ambiguous if the prompt appeared within readingTime, or if another prompt ended
// within ambiguityWindow without this person's answer, or if a notice came within it.
const (
	readingTime     = 3 * time.Second
	ambiguityWindow = 10 * time.Minute
)

func errNothingWaiting() error {
	return api.Refuse(api.NotFound, "Nothing is waiting for your answer here.")
}

func errAmbiguous() error {
	return api.Refuse(api.Conflict, "It is not certain which request you mean, so nothing was changed. Use the buttons on the request, or reply to it directly.")
}

// Locate finds the prompt that a typed message belongs to. It returns [api.NotFound]
// if there is none, [api.Forbidden] to a stranger, and [api.Conflict] with a hint if the
// person has to use the buttons.
func (d *Desk) Locate(ctx context.Context, typed api.Typed) (api.Message, error) {
	typed.Place, typed.Parent = words.Clean(typed.Place), words.Clean(typed.Parent)
	delivery, err := d.byParent(ctx, typed)
	if api.CodeOf(err) == api.NotFound {
		delivery, err = d.byRecency(ctx, typed)
		// It replies to some other message, such as a duplicate or a hint.
		if err == nil && typed.Parent != "" {
			err = errAmbiguous()
		}
	}
	if err != nil {
		return api.Message{}, err
	}
	m, err := d.view(ctx, typed.User, delivery)
	if err == nil && !m.TypedReplies && m.Request.Status == api.StatusPending {
		return api.Message{}, api.Refuse(api.Conflict, "Typed replies are turned off here, so nothing was changed. Use the buttons on the request.")
	}
	return m, err
}

// Recorded reports whether the relay knows a message as one that it posted.
func (d *Desk) Recorded(ctx context.Context, via string, ref api.Ref) (bool, error) {
	_, err := d.byParent(ctx, api.Typed{User: api.User{Via: via}, Place: words.Clean(ref.Place), Parent: words.Clean(ref.ID)})
	if api.CodeOf(err) == api.NotFound {
		return false, nil
	}
	return err == nil, err
}

func (d *Desk) byParent(ctx context.Context, typed api.Typed) (delivery models.Delivery, err error) {
	if typed.Parent == "" {
		return delivery, errNothingWaiting()
	}
	if typed.CopyOf != "" {
		return loadDelivery(d.r.db.Read(ctx).Where("via = ? AND place IN (?, '')", typed.User.Via, typed.Place), typed.CopyOf)
	}
	found, err := store.Find(d.r.db.Read(ctx).
		Where("message_id = ? AND message_id <> '' AND via = ? AND place = ?", typed.Parent, typed.User.Via, typed.Place), &delivery)
	if err == nil && !found {
		err = errNothingWaiting()
	}
	return delivery, err
}

// A candidatePrompt is a prompt in a DM, with the request's columns that decide
// whether a message can be meant for it.
type candidatePrompt struct {
	models.Delivery
	CreatedAt, ExpiresAt, DecidedAt models.Time
	AnsweredBy                      string
	Approvers                       models.List
}

// byRecency finds the only prompt that was pending in the DM when the message was
// typed, which may be long before it is read. Of the query's two bounds on
// decided_at, SQLite searches by the first, and needs the second to pick the partial
// index.
func (d *Desk) byRecency(ctx context.Context, typed api.Typed) (models.Delivery, error) {
	at := models.At(typed.At)
	var prompts []candidatePrompt
	err := d.r.db.Read(ctx).Raw(`SELECT d.*, r.created_at, r.expires_at, r.decided_at, r.answered_by, r.approvers
		FROM deliveries d JOIN requests r ON r.id = d.request_id
		WHERE d.request_id IN (SELECT id FROM requests WHERE `+models.IsOpen+`
			UNION ALL SELECT id FROM requests WHERE decided_at > ? AND decided_at > 0)
		AND d.via = ? AND d.place = ? AND d.purpose = ? AND d.personal`,
		at.Add(-ambiguityWindow), typed.User.Via, typed.Place, models.PurposePrompt).Scan(&prompts).Error
	if err != nil {
		return models.Delivery{}, err
	}

	person, _ := d.r.team().NameOf(typed.User)
	var pending []candidatePrompt
	ambiguous := false
	for _, p := range prompts {
		ended := p.DecidedAt
		if ended == 0 {
			ended = p.ExpiresAt
		}
		switch {
		// A post is recorded a little after it appears.
		case p.CreatedAt > at || p.PostedAt > at.Add(readingTime):
		case ended > at:
			pending = append(pending, p)
		case ended > at.Add(-ambiguityWindow) && p.AnsweredBy != person && !slices.Contains(p.Approvers, person):
			ambiguous = true
		}
	}
	if len(pending) == 0 {
		return models.Delivery{}, errNothingWaiting()
	}
	afterNotice, err := d.r.followsNotice(ctx, pending[0].Lane, at)
	if err != nil {
		return models.Delivery{}, err
	}
	if ambiguous || afterNotice || len(pending) > 1 || at.Sub(pending[0].PostedAt) < readingTime {
		return models.Delivery{}, errAmbiguous()
	}
	return pending[0].Delivery, nil
}
