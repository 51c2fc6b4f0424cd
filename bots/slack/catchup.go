package slack

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/relay"
)

const (
	pageSize = 200
	// postingTime is about how long the relay may take to record a post.
	postingTime = time.Second
)

// noteGap records that messages may have been missed, and has them read.
func (s *session) noteGap() {
	s.gaps.Add(1)
	s.catchUp.Request()
}

// readMissed takes the replies that were typed while no connection was open.
//
// It reads from each pending prompt's own timestamp, so this machine's clock
// plays no part. No request stays pending for as long as the relay remembers an
// event, so whatever was handled before is recognised and skipped.
func (s *session) readMissed(ctx context.Context) error {
	gaps := s.gaps.Load()
	prompts, failed := s.pending(ctx)
	for _, group := range byConversation(prompts) {
		missed, err := s.readConversation(ctx, group)
		failed = cmp.Or(err, s.takeAll(ctx, missed), failed)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if failed == nil {
		s.gapsRead.Store(gaps)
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
	if newest := prompts[0]; !b.clock.known() {
		b.clock.learn(newest.Ref.ID, newest.PostedAt.Add(-postingTime), newest.PostedAt)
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
			return errors.New("a reply could not be stored")
		}
		s.hint(ctx, m, response.Text)
	}
	return nil
}

// A pager fetches the page at a cursor, and returns the cursor of the next.
type pager func(cursor string) (page []slack.Message, next string, err error)

func (b *Bot) thread(ctx context.Context, prompt relay.Ref) pager {
	return func(cursor string) ([]slack.Message, string, error) {
		page, _, next, err := b.api.GetConversationRepliesContext(ctx,
			&slack.GetConversationRepliesParameters{ChannelID: prompt.Place, Timestamp: prompt.ID, Cursor: cursor, Limit: pageSize})
		return page, next, err
	}
}

func (b *Bot) historySince(ctx context.Context, prompt relay.Ref) pager {
	return func(cursor string) ([]slack.Message, string, error) {
		history, err := b.api.GetConversationHistoryContext(ctx,
			&slack.GetConversationHistoryParameters{ChannelID: prompt.Place, Oldest: prompt.ID, Cursor: cursor, Limit: pageSize})
		if err != nil {
			return nil, "", err
		}
		return history.Messages, history.ResponseMetaData.NextCursor, nil
	}
}

// readAll returns the messages that may be answers. A refusal for good, such as
// for a deleted prompt, counts as none: a retry would fare no better.
func (b *Bot) readAll(ctx context.Context, place string, fetch pager) (found []message, err error) {
	for cursor := ""; ; {
		var page []slack.Message
		var next string
		if err := patiently(ctx, func() (err error) { page, next, err = fetch(cursor); return err }); err != nil {
			why := b.failed(err)
			if !why.permanent {
				return nil, why
			}
			b.log.Warn("could not look for replies typed while disconnected", "error", why)
			return nil, nil
		}
		for _, raw := range page {
			m := message{
				Type: raw.Type, Subtype: raw.SubType, User: raw.User, BotID: raw.BotID, Edited: raw.Edited,
				Channel: place, TS: raw.Timestamp, Thread: raw.ThreadTimestamp, Text: raw.Text,
			}
			if b.mayAnswer(m) {
				found = append(found, m)
			}
		}
		if cursor = next; cursor == "" {
			return found, nil
		}
	}
}
