package relay

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/hex"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/team"
)

const linkMACSize = 32 // hex digits

// link derives a delivery's token, so that none is stored and a retry can send
// the same one again.
func (r *Relay) link(deliveryID string) string {
	return r.cfg.PublicURL + api.LinkPath + deliveryID + r.linkMAC(deliveryID)
}

func (r *Relay) linkMAC(deliveryID string) string {
	return hex.EncodeToString(r.box.MAC("link", deliveryID))
}

func errUnknownLink() error {
	return api.Refuse(api.NotFound, "This link is not valid. It may be incomplete, or its request may be long past.")
}

// ViewLink returns the prompt that a one-tap link's token stands for, or
// [api.NotFound]. It changes nothing.
func (d *Desk) ViewLink(ctx context.Context, token string) (api.Message, error) {
	delivery, err := d.r.linkDelivery(ctx, token)
	if err != nil {
		return api.Message{}, err
	}
	rec, err := d.r.current(ctx, delivery.RequestID)
	if err != nil {
		return api.Message{}, err
	}
	if _, err := d.r.identifyLinkHolder(d.r.db.Read(ctx), d.r.team(), delivery, rec); err != nil {
		return api.Message{}, err
	}
	m, err := d.r.message(rec, delivery)
	if err != nil {
		return api.Message{}, err
	}
	m.Screenshot, err = rec.LoadScreenshot(d.r.db.Read(ctx))
	return m, err
}

// AnswerLink answers as whoever the link was sent to. Its refusals are those of
// [Desk.Act]. A link can only answer: it cannot pause an agent or give a grant.
func (d *Desk) AnswerLink(ctx context.Context, token string, in api.Input) error {
	delivery, err := d.r.linkDelivery(ctx, token)
	if err != nil {
		return err
	}
	switch in.Action {
	case api.ActionComment, api.ActionPause, api.ActionResume, api.ActionRevoke, api.ActionGrantSame, api.ActionGrantSimilar, api.ActionGrantTool:
		return api.Invalid("That can only be done from a chat prompt.")
	}
	if err := d.r.takeEarlier(ctx, api.Event{User: api.User{Via: api.ViaLink}, DeliveryID: delivery.ID}, in); err != nil {
		return err
	}
	var refusal error
	err = d.r.write(ctx, func(t *tx) error {
		rec, err := t.lock(delivery.RequestID)
		if err != nil {
			return err
		}
		by, err := t.r.identifyLinkHolder(t.DB, t.team, delivery, rec)
		if err != nil {
			return err
		}
		// Commit after a refusal too, as a no that comes too late queues notices.
		if refusal = t.apply(rec, in, by); api.CodeOf(refusal) == "" {
			return refusal
		}
		return nil
	})
	return cmp.Or(err, refusal)
}

func (r *Relay) linkDelivery(ctx context.Context, token string) (models.Delivery, error) {
	split := max(0, len(token)-linkMACSize)
	id, proof := token[:split], token[split:]
	if subtle.ConstantTimeCompare([]byte(proof), []byte(r.linkMAC(id))) != 1 {
		return models.Delivery{}, errUnknownLink()
	}
	delivery, err := loadDelivery(r.db.Read(ctx), id)
	if api.CodeOf(err) == api.NotFound || (err == nil && !delivery.Link) {
		err = errUnknownLink()
	}
	if err == nil {
		err = r.roster.TakeGroupChanges(ctx)
	}
	return delivery, err
}

// identifyLinkHolder names who answers through a link: the person it was sent to, or
// else the source of a link that was sent to no one person. A link works only while
// the address that it was sent to is on the request's routes.
func (r *Relay) identifyLinkHolder(db *gorm.DB, t *team.Team, delivery models.Delivery, rec *record.Record) (api.Actor, error) {
	standing, err := r.standing(db, t, rec, delivery)
	if err == nil && standing != team.OnRoute {
		err = api.Refuse(api.Forbidden, "This link was sent to somebody who may no longer answer this request.")
	}
	return api.Actor{Name: delivery.Recipient, Via: api.ViaLink}, err
}
