package slack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

// postingTime is about how long the relay may take to record a post.
const postingTime = time.Second

// A backlog is the pending prompts that take typed replies, each list oldest first.
type backlog struct {
	prompts            []relay.Prompt
	byRequest, byPlace map[string][]relay.Prompt
}

func (b *Bot) backlog(ctx context.Context) (backlog, error) {
	prompts, err := b.replies.Pending(ctx, via)
	if err != nil || len(prompts) == 0 {
		return backlog{}, err
	}
	slices.SortFunc(prompts, func(a, b relay.Prompt) int { return strings.Compare(a.Ref.ID, b.Ref.ID) })
	if newest := prompts[len(prompts)-1]; !b.clock.Known() { // Nothing was posted since the start.
		b.clock.Learn(parseTimestamp(newest.Ref.ID), newest.PostedAt.Add(-postingTime), newest.PostedAt)
	}
	all := backlog{prompts, map[string][]relay.Prompt{}, map[string][]relay.Prompt{}}
	for _, p := range prompts {
		all.byRequest[p.RequestID] = append(all.byRequest[p.RequestID], p)
		all.byPlace[p.Ref.Place] = append(all.byPlace[p.Ref.Place], p)
	}
	return all, nil
}

// start returns a timestamp from before every copy of a place's prompts. It
// counts back from their own timestamps, so this machine's clock plays no part.
func (l backlog) start(place string) string {
	asked := func(p relay.Prompt) time.Time { return parseTimestamp(p.Ref.ID).Add(p.AskedAt.Sub(p.PostedAt)) }
	first := slices.MinFunc(l.byPlace[place], func(a, b relay.Prompt) int { return asked(a).Compare(asked(b)) })
	return timestamp(asked(first).Add(-postingTime))
}

// readMissed takes the replies that were typed while no connection was open, a
// request at a time. The newest goes first, as somebody is likeliest to be waiting
// on it. No request stays pending for as long as the relay remembers an event, so
// whatever was handled before is recognised and skipped.
func (s *session) readMissed(ctx context.Context) error {
	all, failed := s.backlog(ctx)
	if failed != nil {
		return failed
	}
	type attempt struct {
		gap int64
		err error
	}
	scanned := map[string]attempt{} // by place
	for _, newest := range slices.Backward(all.prompts) {
		prompts := all.byRequest[newest.RequestID]
		if newest != prompts[len(prompts)-1] {
			continue
		}
		var err error
		for _, p := range prompts {
			place := p.Ref.Place
			if gap := s.catchUp.Gap(); scanned[place].gap < gap {
				v, err := s.scan(ctx, s.pacer, place, all.start(place), "")
				s.progress.keep(place, v)
				scanned[place] = attempt{gap, err}
			}
			err = cmp.Or(err, scanned[place].err)
		}
		if err == nil {
			err = s.readRequest(ctx, s.pacer, all, newest.RequestID, nil)
		}
		failed = cmp.Or(err, failed)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if failed == nil {
		s.progress.prune(all.prompts)
	}
	return failed
}

// readRequest takes what is unread of the replies to one request, in the order in
// which they were typed, whoever typed them and under whichever prompt. The
// caller may have some of them already, in missed.
func (s *session) readRequest(ctx context.Context, p pacer, all backlog, requestID string, missed []message) error {
	taken := map[mark]string{}
	for _, prompt := range all.byRequest[requestID] {
		v := s.progress.scanOf(prompt.Ref.Place, s.catchUp.Gap())
		bare, err := s.readBare(ctx, p, all, prompt, v)
		if err != nil {
			return err
		}
		replies, err := s.readReplies(ctx, p, prompt, v, taken)
		if err != nil {
			return err
		}
		missed = slices.Concat(missed, bare, replies)
	}
	slices.SortFunc(missed, func(a, b message) int { return strings.Compare(a.TS, b.TS) })
	for _, m := range missed {
		response := s.take(ctx, m)
		if response.Failed {
			return chat.ErrNotStored
		}
		s.respond(m, response)
	}
	s.progress.advance(taken)
	return nil
}

// readBare returns the messages outside any thread that go with a prompt. They
// all go with a DM's oldest, as no other can have been the only one waiting. With
// no scan, it reads just the stretch before the next prompt.
func (s *session) readBare(ctx context.Context, p pacer, all backlog, prompt relay.Prompt, v *scan) (bare []message, err error) {
	neighbours := all.byPlace[prompt.Ref.Place]
	if prompt.Shared || prompt != neighbours[0] {
		return nil, nil
	}
	if !v.covers(prompt.Ref.ID) {
		next := ""
		if len(neighbours) > 1 {
			next = neighbours[1].Ref.ID
		}
		if v, err = s.scan(ctx, p, prompt.Ref.Place, prompt.Ref.ID, next); v == nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(v.bare), func(m message) bool { return m.TS < prompt.Ref.ID }), nil
}

// readReplies returns the new replies under a prompt and under the copies of it
// that the scan shows, and notes in taken how far each thread went.
func (s *session) readReplies(ctx context.Context, p pacer, prompt relay.Prompt, v *scan, taken map[mark]string) (replies []message, err error) {
	parents := []string{prompt.Ref.ID}
	if v != nil {
		parents = append(parents, v.copies[prompt.DeliveryID]...)
		slices.Sort(parents)
	}
	for _, parent := range slices.Compact(parents) {
		thread := mark{prompt.DeliveryID, parent}
		upTo := s.progress.takenUpTo(thread)
		if v.covers(parent) && v.latest[parent] <= upTo {
			continue
		}
		found, err := s.readThread(ctx, p, prompt.Ref.Place, parent)
		if err != nil {
			return nil, err
		}
		for _, m := range found {
			taken[thread] = max(taken[thread], m.TS)
			if parent != prompt.Ref.ID {
				m.copyOf = prompt.DeliveryID
			}
			if m.TS > upTo && s.mayAnswer(m) {
				replies = append(replies, m)
			}
		}
	}
	return replies, nil
}

// readAhead takes a request's missed replies without waiting for the catch-up to
// come round to it.
func (s *session) readAhead(ctx context.Context, requestID string, missed []message) error {
	all, err := s.backlog(ctx)
	if err != nil {
		return err
	}
	return s.readRequest(ctx, nil, all, requestID, missed)
}

// takeEarlier takes what was typed to a request before a click: the messages that
// are being handled, and those that were missed.
func (s *session) takeEarlier(ctx context.Context, requestID string) error {
	all, err := s.backlog(ctx)
	if err != nil {
		return err
	}
	for _, p := range all.byRequest[requestID] {
		if err := s.messages.Flush(ctx, conversation(p.Ref.Place, p.Ref.ID), conversation(p.Ref.Place, "")); err != nil {
			return err
		}
	}
	if !s.catchUp.Behind() {
		return nil
	}
	return s.readRequest(ctx, nil, all, requestID, nil)
}

func (s *session) upToDate() bool { return s.messages.Idle() && !s.catchUp.Behind() }

// noteRepost has nothing to do before the first connection, which notes a gap of
// its own, and tells the bot who it is.
func (s *session) noteRepost() {
	if s.self.Load() != nil {
		s.catchUp.NoteGap()
	}
}
