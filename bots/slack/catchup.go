package slack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/internal/reply"
	"github.com/handoff/handoff/relay"
)

// postingTime is about how long the relay may take to record a post.
const postingTime = time.Second

// readMissed takes the replies that were typed while no connection was open.
//
// It reads from each pending prompt's own timestamp, so this machine's clock
// plays no part. No request stays pending for as long as the relay remembers an
// event, so whatever was handled before is recognised and skipped.
func (s *session) readMissed(ctx context.Context) error {
	prompts, failed := s.pending(ctx)
	for _, group := range byConversation(prompts) {
		missed, err := s.readConversation(ctx, group)
		failed = cmp.Or(err, s.takeAll(ctx, missed), failed)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return failed
}

// readBefore takes what was typed earlier in a live message's conversation,
// without waiting for the catch-up to come round to it.
func (s *session) readBefore(ctx context.Context, live message) error {
	limited, cancel := context.WithTimeout(ctx, followUpTimeout)
	defer cancel()
	prompts, err := s.pending(limited)
	prompts = slices.DeleteFunc(prompts, func(p relay.Prompt) bool {
		return p.Ref.Place != live.Channel || p.Shared && p.Ref.ID != live.Thread
	})
	if len(prompts) == 0 {
		return err
	}
	missed, err := s.readConversation(limited, prompts)
	if err != nil {
		return err
	}
	return s.takeAll(ctx, slices.DeleteFunc(missed, func(m message) bool { return m.TS >= live.TS }))
}

// pending lists the prompts newest first: Slack allows about a thread a second,
// and somebody is likeliest to be waiting on a recent one.
func (b *Bot) pending(ctx context.Context) ([]relay.Prompt, error) {
	prompts, err := b.desk.Pending(ctx, via)
	if err != nil || len(prompts) == 0 {
		return nil, err
	}
	slices.SortFunc(prompts, func(a, b relay.Prompt) int { return strings.Compare(b.Ref.ID, a.Ref.ID) })
	if newest := prompts[0]; !b.clock.Known() { // Nothing was posted since the start.
		b.clock.Learn(parseTimestamp(newest.Ref.ID), newest.PostedAt.Add(-postingTime), newest.PostedAt)
	}
	return prompts, nil
}

// byConversation puts the prompts of one DM together, as a loose reply there
// depends on what came before it. In a room each thread stands alone.
func byConversation(prompts []relay.Prompt) (groups [][]relay.Prompt) {
	dms := map[string]int{}
	for _, p := range prompts {
		if i, ok := dms[p.Ref.Place]; ok {
			groups[i] = append(groups[i], p)
			continue
		}
		if !p.Shared {
			dms[p.Ref.Place] = len(groups)
		}
		groups = append(groups, []relay.Prompt{p})
	}
	return groups
}

// readConversation returns the replies to prompts, which are newest first, in the
// order in which they were typed.
func (b *Bot) readConversation(ctx context.Context, prompts []relay.Prompt) ([]message, error) {
	oldest := prompts[len(prompts)-1]
	place := oldest.Ref.Place
	var sources []pager
	for _, p := range prompts {
		sources = append(sources, b.thread(ctx, p.Ref))
	}
	if !oldest.Shared {
		sources = append(sources, b.historySince(ctx, oldest.Ref))
	}
	var missed []message
	for _, source := range sources {
		found, err := b.readAll(ctx, place, source)
		if err != nil {
			return nil, err
		}
		missed = append(missed, found...)
	}
	slices.SortFunc(missed, func(a, b message) int { return strings.Compare(a.TS, b.TS) })
	return missed, nil
}

func (s *session) takeAll(ctx context.Context, missed []message) error {
	for _, m := range missed {
		response := s.take(ctx, m)
		if response.Failed {
			return reply.ErrNotStored
		}
		s.hint(ctx, m, response.Text)
	}
	return nil
}
