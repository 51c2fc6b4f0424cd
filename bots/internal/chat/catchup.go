package chat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/relay/api"
)

const extraCopy = "This message was an extra copy of a prompt, and takes no answer. If the request is still open, answer its newer message."

// A pass is one try at reading everything that may have been missed.
type pass struct {
	*Listener
	round              int
	byRequest, byPlace map[string][]api.Prompt
	scans              map[string]*scan // by place; nil if the platform refused
	failures           map[string]error // by place
}

// readMissed takes the replies to each request that was pending at or after since. Those
// that still are go first, and the newest of them first, as somebody is likeliest to be
// waiting on it. The others are read so that a "no" which was overtaken is reported.
//
// No request stays pending for as long as the relay remembers an event, so whatever was
// taken before is recognised and skipped.
func (l *Listener) readMissed(ctx context.Context, round int, since time.Time) error {
	listing, cancel := context.WithTimeout(ctx, storeTimeout)
	prompts, failed := l.Desk.Prompts(listing, l.Via, since)
	cancel()
	l.learnClock(prompts)
	p := pass{l, round, map[string][]api.Prompt{}, map[string][]api.Prompt{}, map[string]*scan{}, map[string]error{}}
	var pending, settled []string
	for _, prompt := range slices.Backward(prompts) {
		id := prompt.RequestID
		switch {
		case p.byRequest[id] != nil:
		case prompt.Pending:
			pending = append(pending, id)
		default:
			settled = append(settled, id)
		}
		p.byRequest[id] = append(p.byRequest[id], prompt)
		p.byPlace[prompt.Ref.Place] = append(p.byPlace[prompt.Ref.Place], prompt)
	}
	for _, id := range append(pending, settled...) {
		if !l.isRead(id, round) {
			failed = cmp.Or(p.readRequest(ctx, id), failed)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	for _, s := range p.scans {
		failed = cmp.Or(failed, p.takeUnlisted(ctx, s))
	}
	return failed
}

// readRequest takes the replies to one request in the order in which they were typed,
// whoever typed them and under whichever prompt. It then retires the prompts' copies.
func (p pass) readRequest(ctx context.Context, id string) error {
	var replies []reply
	for _, prompt := range p.byRequest[id] {
		s, err := p.scanOnce(ctx, prompt.Ref.Place)
		if err != nil {
			return err
		}
		found, err := p.repliesTo(ctx, prompt, s, p.threadsOf(prompt, s), true)
		if err != nil {
			return err
		}
		replies = append(replies, found...)
	}
	sortReplies(replies)
	if err := p.take(ctx, replies...); err != nil {
		return err
	}
	for _, prompt := range p.byRequest[id] {
		if prompt.Ref.ID == "" && prompt.Pending { // the copy is all that people have for now
			continue
		}
		for _, extra := range p.scans[prompt.Ref.Place].copies(prompt) {
			if err := p.Platform.Replace(ctx, api.Ref{Place: prompt.Ref.Place, ID: extra}, extraCopy); unlessRefused(err) != nil {
				return err
			}
		}
	}
	p.markRead(id, p.round)
	return nil
}

// scanOnce also marks as read the requests that turn out to have nothing to read, so that
// consent to them does not wait for the busy ones.
func (p pass) scanOnce(ctx context.Context, place string) (*scan, error) {
	if _, tried := p.failures[place]; !tried {
		p.scans[place], p.failures[place] = p.scan(ctx, p.byPlace[place], true)
		for _, prompt := range p.byPlace[place] {
			if !slices.ContainsFunc(p.byRequest[prompt.RequestID], p.needsReading) {
				p.markRead(prompt.RequestID, p.round)
			}
		}
	}
	return p.scans[place], p.failures[place]
}

func (p pass) needsReading(prompt api.Prompt) bool {
	s := p.scans[prompt.Ref.Place]
	return s == nil || len(s.replies[prompt.RequestID])+len(s.copies(prompt))+len(p.threadsOf(prompt, s)) > 0
}

// takeUnlisted takes the messages that are for no request, or for one that the pass did
// not list.
func (p pass) takeUnlisted(ctx context.Context, s *scan) error {
	if s == nil {
		return nil
	}
	for id, replies := range s.replies {
		if p.byRequest[id] != nil {
			continue
		}
		sortReplies(replies)
		for _, r := range replies {
			if err := p.takeLive(ctx, r.Message, func() {}); err != nil {
				return err
			}
		}
	}
	return nil
}
