package slack

import (
	"context"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

// Post sends a prompt to a channel or, if the address is a user id, as a DM.
func (b *Bot) Post(ctx context.Context, m api.Message) (api.Ref, error) {
	text, blocks := prompt(m)
	return b.post(ctx, m.Address, inert(text), slack.MsgOptionBlocks(blocks...))
}

// Remind replies in the prompt's thread. It mentions the person in a DM too, as
// they may not be following a thread that they have not written in.
func (b *Bot) Remind(ctx context.Context, prompt api.Ref, m api.Message) (api.Ref, error) {
	text := "⏰ " + blockkit.Escape(card.Reminder(m)) + mentions(m)
	return b.post(ctx, prompt.Place, slack.MsgOptionTS(prompt.ID), inert(text),
		slack.MsgOptionBlocks(slack.NewSectionBlock(blockkit.Markup(text), nil, nil)))
}

func (b *Bot) post(ctx context.Context, address string, content ...slack.MsgOption) (api.Ref, error) {
	start := time.Now()
	// The reply names a DM by its own id, which is the one that edits need.
	place, ts, err := b.api.PostMessageContext(ctx, address, content...)
	if err := b.forRelay(api.LimitAddress, err); err != nil {
		return api.Ref{}, err
	}
	if ts == "" {
		return api.Ref{}, errUnreadable
	}
	b.clock.Learn(parseTimestamp(ts), start, time.Now())
	return api.Ref{Place: place, ID: ts}, nil
}

// Edit redraws a prompt.
func (b *Bot) Edit(ctx context.Context, ref api.Ref, m api.Message) error {
	return b.forRelay(api.LimitMethod, b.redraw(ctx, ref, m))
}

func (b *Bot) redraw(ctx context.Context, ref api.Ref, m api.Message) error {
	text, blocks := prompt(m)
	_, _, _, err := b.api.UpdateMessageContext(ctx, ref.Place, ref.ID, inert(text), slack.MsgOptionBlocks(blocks...))
	return err
}

// inert sets a message's escaped top-level text, and keeps Slack from
// formatting it, finding links in it or fetching any. An edit has to repeat it.
func inert(text string) slack.MsgOption {
	return slack.MsgOptionCompose(
		slack.MsgOptionText(text, false),
		slack.MsgOptionDisableMarkdown(),
		slack.MsgOptionParse(false),
		slack.MsgOptionDisableLinkUnfurl(),
		slack.MsgOptionDisableMediaUnfurl(),
	)
}
