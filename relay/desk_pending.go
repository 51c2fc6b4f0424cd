package relay

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// Waiting lists the pending requests that a user may answer, the most urgent
// first and at most limit, and says how many there are in all.
func (d *Desk) Waiting(ctx context.Context, user User, limit int) (messages []Message, total int, err error) {
	team := d.r.team()
	person, known := team.nameOf(user)
	if !known {
		return nil, 0, nil
	}
	db := d.r.db.Read(ctx)
	var pending []models.Request
	if err := d.r.pendingRequests(db).Select("id", "routes", "approvers").Order("expires_at, id").Find(&pending).Error; err != nil {
		return nil, 0, err
	}
	for _, row := range pending {
		if !team.mayAnswer(person, row.Routes) || slices.Contains(row.Approvers, person) {
			continue
		}
		if total++; len(messages) == limit {
			continue
		}
		rec, err := loadRecord(db, db, row.ID, wholeRequest)
		if err == nil {
			err = rec.loadPrompts(db)
		}
		if err != nil {
			return nil, 0, err
		}
		if len(rec.prompts) == 0 { // buttons need a delivery to name
			total--
			continue
		}
		// Any delivery will do, because its address is not passed on.
		request, err := d.r.request(rec)
		if err != nil {
			return nil, 0, err
		}
		messages = append(messages, Message{DeliveryID: rec.prompts[0].ID, Address: user.ID, Request: request})
	}
	return messages, total, nil
}

// Pending lists a channel's posted prompts whose requests are pending, oldest
// first, so that a bot can read the replies that it missed while disconnected.
func (d *Desk) Pending(ctx context.Context, via string) ([]Prompt, error) {
	db := d.r.db.Read(ctx)
	var rows []struct {
		ID, RequestID, Route, Place, MessageID string
		Personal                               bool
		PostedAt, AskedAt                      models.Time
	}
	err := db.Model(&models.Delivery{}).
		Select(`id, request_id, route, place, message_id, personal, posted_at,
			(SELECT r.created_at FROM requests r WHERE r.id = deliveries.request_id) AS asked_at`).
		Where("request_id IN (?)", d.r.pendingRequests(db).Select("id")).
		Where("via = ? AND purpose = ? AND message_id <> ''", via, purposePrompt).Order("posted_at").Scan(&rows).Error
	prompts := make([]Prompt, len(rows))
	for i, row := range rows {
		prompts[i] = Prompt{
			Ref: Ref{Place: row.Place, ID: row.MessageID}, Shared: !row.Personal, PostedAt: row.PostedAt.UTC(),
			RequestID: row.RequestID, DeliveryID: row.ID, AskedAt: row.AskedAt.UTC(), TypedReplies: d.r.team().Routes[row.Route].TypedReplies,
		}
	}
	return prompts, err
}

// pendingRequests selects by way of the index on open requests.
func (r *Relay) pendingRequests(db *gorm.DB) *gorm.DB {
	return db.Model(&models.Request{}).Where(models.IsOpen+" AND status = ? AND expires_at > ? AND "+notStopped, StatusPending, r.now())
}

// catchUpTimeout is the longest that one channel may delay an answer on another.
const catchUpTimeout = 700 * time.Millisecond

// A Listener is a bot that reads back the typed replies that it missed.
type Listener struct {
	// UpToDate reports whether every reply that the bot knows of has been taken.
	UpToDate func() bool
	// TakeEarlier takes what has been typed to one request so far.
	TakeEarlier func(ctx context.Context, requestID string) error
	// NoteGap says that there may be replies which the bot has not looked for.
	NoteGap func()
}

// Listen registers a bot until ctx ends. Before consent from another channel or a
// link is applied, the bot is asked for the replies that it missed. The bot itself
// orders the answers on its own channel.
func (d *Desk) Listen(ctx context.Context, via string, l Listener) {
	d.r.listeners.Store(&l, via)
	defer d.r.listeners.Delete(&l)
	d.r.watchReposts(ctx, via, l.NoteGap)
	<-ctx.Done()
}

// Agrees reports whether the input would let the agent go on. Such an input must
// not overtake a "no" that was typed before it; the others may overtake anything.
func (in Input) Agrees() bool {
	return !slices.Contains([]Action{ActionDeny, ActionComment, ActionPause, ActionResume, ActionRevoke}, in.Action)
}

// catchingUp marks the context of replies that are taken on another channel's
// behalf, which must not ask that channel in turn.
type catchingUp struct{}

// catchUpOtherChannels asks each bot that is behind, except via's, to read the
// replies that it missed. The answer goes ahead if one fails, so that a platform's
// outage stops nobody on another.
func (r *Relay) catchUpOtherChannels(ctx context.Context, via, deliveryID string, in Input) {
	if !in.Agrees() || ctx.Value(catchingUp{}) != nil {
		return
	}
	for key, name := range r.listeners.Range {
		l := key.(*Listener)
		if name == via || l.UpToDate() {
			continue
		}
		delivery, err := loadDelivery(r.db.Read(ctx), deliveryID)
		if err != nil {
			return // The answer itself meets the same error.
		}
		limited, cancel := context.WithTimeout(context.WithValue(ctx, catchingUp{}, true), catchUpTimeout)
		if err := l.TakeEarlier(limited, delivery.RequestID); err != nil {
			r.log.Warn("an answer goes ahead of replies that could not be read", "request_id", delivery.RequestID, "channel", name, "error", err)
		}
		cancel()
	}
}

// watchReposts follows the prompts whose posting was under way or had failed when
// a bot started. Each may have a copy with replies under it, which the bot cannot
// look for until the prompt's message id is stored.
func (r *Relay) watchReposts(ctx context.Context, via string, posted func()) {
	unposted := func(condition string) (ids []string, err error) {
		db := r.db.Read(ctx)
		err = db.Model(&models.Delivery{}).Where("request_id IN (?)", r.pendingRequests(db).Select("id")).
			Where("via = ? AND purpose = ? AND message_id = '' AND due_at > 0"+condition, via, purposePrompt).Pluck("id", &ids).Error
		slices.Sort(ids)
		return ids, err
	}
	const tried = " AND (owner <> '' OR attempts > 0)"
	tick := time.NewTicker(pollEvery)
	defer tick.Stop()
	watched, err := unposted(tried)
	for err != nil || len(watched) > 0 {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		if err != nil {
			watched, err = unposted(tried)
			continue
		}
		still, err := unposted("")
		if err != nil {
			continue
		}
		before := len(watched)
		watched = slices.DeleteFunc(watched, func(id string) bool { _, found := slices.BinarySearch(still, id); return !found })
		if len(watched) < before {
			posted()
		}
	}
}
