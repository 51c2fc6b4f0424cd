package relay

import (
	"cmp"
	"context"
	"crypto/subtle"
	"encoding/hex"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// LinkPath is where a relay's one-tap links point, with the token after it.
const LinkPath = "/a/"

const (
	viaLink     = "link"
	linkMACSize = 32 // hex digits
)

// link derives a delivery's token, so that none is stored and a retry can send
// the same one again.
func (r *Relay) link(deliveryID string) string {
	return r.cfg.PublicURL + LinkPath + deliveryID + r.linkMAC(deliveryID)
}

func (r *Relay) linkMAC(deliveryID string) string {
	return hex.EncodeToString(r.box.MAC("link", deliveryID))
}

func errUnknownLink() error {
	return refuse(NotFound, "This link is not valid. It may be incomplete, or its request may be long past.")
}

// ViewLink returns the prompt that a one-tap link's token stands for, or
// [NotFound]. It changes nothing.
func (d *Desk) ViewLink(ctx context.Context, token string) (Message, error) {
	delivery, err := d.r.linkDelivery(ctx, token)
	if err != nil {
		return Message{}, err
	}
	rec, err := d.r.current(ctx, delivery.RequestID)
	if err != nil {
		return Message{}, err
	}
	if _, err := d.r.identifyLinkHolder(d.r.db.Read(ctx), d.r.team(), delivery, rec); err != nil {
		return Message{}, err
	}
	m, err := d.r.message(rec, delivery)
	if err != nil {
		return Message{}, err
	}
	m.Screenshot, err = rec.loadScreenshot(d.r.db.Read(ctx))
	return m, err
}

// AnswerLink answers as whoever the link was sent to. Its refusals are those of
// [Desk.Act]. A link can only answer: it cannot pause an agent or give a grant.
func (d *Desk) AnswerLink(ctx context.Context, token string, in Input) error {
	delivery, err := d.r.linkDelivery(ctx, token)
	if err != nil {
		return err
	}
	switch in.Action {
	case ActionComment, ActionPause, ActionResume, ActionRevoke, ActionGrantSame, ActionGrantSimilar, ActionGrantTool:
		return invalid("That can only be done from a chat prompt.")
	}
	if err := d.r.takeEarlier(ctx, Event{User: User{Via: viaLink}, DeliveryID: delivery.ID}, in); err != nil {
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
		if refusal = t.apply(rec, in, by); codeOf(refusal) == "" {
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
	if codeOf(err) == NotFound || (err == nil && !delivery.Link) {
		err = errUnknownLink()
	}
	if err == nil {
		err = r.takeGroupChanges(ctx)
	}
	return delivery, err
}

// linkHolder is what people read in place of a link's source.
const linkHolder = "someone with the link"

// anonymous reports whether a is the source of a link that is nobody's own.
func (a actor) anonymous() bool {
	return a.via == viaLink && slices.Contains([]string{"console", viaWebhook, notifyWebhook, notifyEmail}, a.name)
}

// shown is a's name as people should read it.
func (a actor) shown() string {
	if a.anonymous() {
		return linkHolder
	}
	return a.name
}

// identifyLinkHolder names who answers through a link: the person it was sent to, or
// else the source of a link that was sent to no one person. A link works only while
// the address that it was sent to is on the request's routes.
func (r *Relay) identifyLinkHolder(db *gorm.DB, team *team, delivery models.Delivery, rec *record) (actor, error) {
	standing, err := r.standing(db, team, rec, delivery)
	if err == nil && standing != onRoute {
		err = refuse(Forbidden, "This link was sent to somebody who may no longer answer this request.")
	}
	return actor{name: delivery.Recipient, via: viaLink}, err
}
