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

// readMissed takes the replies that were typed while no connection was open.
//
// It reads from each pending prompt's own timestamp, so this machine's clock
// plays no part. No request stays pending for as long as the relay remembers an
// event, so whatever was handled before is recognised and skipped.
func (b *Bot) readMissed(ctx context.Context) error {
	prompts, err := b.desk.Pending(ctx, via)
	if err != nil || len(prompts) == 0 {
		return err
	}
	// Newest first: Slack allows about a thread a second, and somebody is
	// likeliest to be waiting on a recent one.
	slices.SortFunc(prompts, func(a, b relay.Prompt) int { return strings.Compare(b.Ref.ID, a.Ref.ID) })
	if newest := prompts[0]; !b.clock.known() {
		b.clock.learn(newest.Ref.ID, newest.PostedAt.Add(-postingTime), newest.PostedAt)
	}
	var failed error
	for _, group := range byConversation(prompts) {
		failed = cmp.Or(b.readConversation(ctx, group), failed)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return failed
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

// readConversation takes the replies to prompts, which are newest first, in the
// order in which they were typed.
func (b *Bot) readConversation(ctx context.Context, prompts []relay.Prompt) error {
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
			return err
		}
		missed = append(missed, found...)
	}
	slices.SortFunc(missed, func(a, b message) int { return strings.Compare(a.TS, b.TS) })
	for _, m := range missed {
		switch response := b.take(ctx, m); {
		case response.Failed:
			return errors.New("a reply could not be stored")
		case response.Text != "":
			b.tell(ctx, m, response.Text)
		}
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
			why := explain(err, botTokenSetting)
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
