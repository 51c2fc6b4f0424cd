package chat

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/handoff/handoff/relay/api"
)

const (
	// readTimeout is how long consent waits for a platform. It leaves time to store a click
	// and answer it within a platform's 3 s.
	readTimeout = 1500 * time.Millisecond
	// postedLate is a delay in posting that may mean a crash, and so an earlier copy.
	postedLate = 5 * time.Second
)

// errUnread holds consent back, as replies that were probably missed could not be read.
var errUnread = errors.New("earlier replies could not be read")

// Sure reports whether every reply typed on the platform has been heard and stored.
func (l *Listener) Sure() bool { return len(l.unstored()) == 0 && l.hasHeard("") }

// unstored must be called before hasHeard. A message that fails leaves the list only
// after its gap is noted, so in that order one of the two shows it.
func (l *Listener) unstored() (messages []Message) {
	for m := range l.heard.Range {
		messages = append(messages, *m.(*Message))
	}
	return messages
}

// TakeEarlier takes the refusals that were typed to a request before a click, or before
// consent by another channel. Replies that agree are left to their own turn, as a refusal
// on a third channel may have come before them.
//
// If the platform cannot be read, consent by another channel always goes ahead, so that
// one platform's outage stops nobody on another.
func (l *Listener) TakeEarlier(ctx context.Context, requestID, via string) error {
	replies, unread, err := l.earlier(ctx, requestID, l.unstored(), false, readTimeout)
	if err == nil {
		err = l.take(ctx, slices.DeleteFunc(replies, reply.agrees)...)
	}
	if err != nil {
		return err
	}
	return l.goAhead(requestID, unread, via == l.Via && l.hasFreshGap(requestID))
}

// takeBefore takes what was typed to a request before r, which agrees to it.
func (l *Listener) takeBefore(ctx context.Context, r reply) error {
	id := r.prompt.Request.ID
	notBefore := func(m Message) bool {
		return m.Ref == r.Ref && m.Said == r.Said || r.EditedAt.IsZero() && inOrder(m, r.Message) > 0
	}
	hold, limit := l.hasFreshGap(id), readTimeout
	if hold {
		limit = patience // unlike a click, a message needs no prompt answer
	}
	replies, unread, err := l.earlier(ctx, id, slices.DeleteFunc(l.unstored(), notBefore), r.CopyOf != "", limit)
	if err == nil {
		err = l.take(ctx, slices.DeleteFunc(replies, func(other reply) bool {
			return notBefore(other.Message) || other.agrees() && (unread != nil || !other.EditedAt.IsZero())
		})...)
	}
	if err != nil {
		return err
	}
	return l.goAhead(id, unread, hold)
}

// goAhead decides on consent whose earlier replies may be unread. If it goes ahead of
// them, the catch-up finds and reports a "no" among them.
func (l *Listener) goAhead(requestID string, unread error, hold bool) error {
	switch {
	case unread == nil:
		return nil
	case hold:
		l.Log.Warn("held an answer back, as earlier replies could not be read", "request_id", requestID, "error", unread)
		return errUnread
	}
	l.Log.Warn("an answer goes ahead of replies that could not be read", "request_id", requestID, "error", unread)
	l.Recheck(time.Now())
	return nil
}

// earlier returns a request's replies in order: those among heard and, unless the bot has
// heard them all, those on the platform. If unread is set, some may be missing.
func (l *Listener) earlier(ctx context.Context, requestID string, heard []Message, hasCopy bool, limit time.Duration) (replies []reply, unread, err error) {
	complete := l.hasHeard(requestID)
	if complete && len(heard) == 0 {
		return nil, nil, nil
	}
	listing, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	prompts, err := l.Desk.PromptsOf(listing, l.Via, requestID)
	if err != nil {
		return nil, nil, err
	}
	prompts = slices.DeleteFunc(prompts, func(p api.Prompt) bool { return !p.TypedReplies })
	l.learnClock(prompts)
	if !complete {
		replies, unread = l.readAhead(ctx, prompts, hasCopy, limit)
	}
	if err := ctx.Err(); err != nil { // that is no fault of the platform's
		return nil, nil, err
	}
	for _, m := range heard {
		if !slices.ContainsFunc(prompts, func(p api.Prompt) bool {
			return p.Ref.Place == m.Ref.Place && (!l.Threads || m.Parent == "" || m.Parent == p.Ref.ID)
		}) {
			continue
		}
		r, err := l.locate(ctx, m)
		if err != nil {
			return nil, nil, err
		}
		if r.prompt.Request.ID == requestID {
			replies = append(replies, r)
		}
	}
	sortReplies(replies)
	return replies, unread, nil
}

// readAhead reads the replies to one request's prompts all at once, with as few calls as it can.
func (l *Listener) readAhead(ctx context.Context, prompts []api.Prompt, hasCopy bool, limit time.Duration) ([]reply, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	found, failures := make([][]reply, len(prompts)), make([]error, len(prompts))
	var readings sync.WaitGroup
	for i, p := range prompts {
		readings.Go(func() {
			failures[i] = errUnread // if the reading panics
			recoverPanic(l.Log, func() {
				var s *scan
				var scanErr, threadErr error
				if !l.Threads || p.First || p.Ref.ID == "" || hasCopy || p.PostedAt.Sub(p.AskedAt) > postedLate {
					s, scanErr = l.scan(ctx, prompts[i:i+1], false)
				}
				found[i], threadErr = l.repliesTo(ctx, p, s, l.threadsOf(p, s), false)
				failures[i] = errors.Join(scanErr, threadErr)
			})
		})
	}
	readings.Wait()
	return slices.Concat(found...), errors.Join(failures...)
}
