package relay

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
)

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
	return !slices.Contains([]Action{ActionDeny, ActionPause, ActionResume, ActionRevoke}, in.Action)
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
