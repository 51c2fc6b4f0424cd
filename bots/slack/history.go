package slack

import (
	"context"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/relay"
)

const pageSize = 200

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
