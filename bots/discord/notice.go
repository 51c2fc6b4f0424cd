package discord

import (
	"context"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/markdown"
	"github.com/handoff/handoff/relay/api"
)

// noticeEnd is how many characters of a long notice's end stay in view.
const noticeEnd = 400

// Notify posts a notice in the user's DM, as a reply to the prompt if there is one.
func (b *Bot) Notify(ctx context.Context, prompt api.Ref, m api.Message) (api.Ref, error) {
	dm, err := b.api.dm(ctx, m.Address)
	if err != nil {
		return api.Ref{}, classify(err)
	}
	message := notice(card.Notice(m))
	if prompt.ID != "" {
		message.Reference = &reference{MessageID: prompt.ID}
	}
	posted, err := b.create(ctx, dm, m.DeliveryID, message)
	if err != nil {
		return api.Ref{}, classify(err)
	}
	return api.Ref{Place: dm, ID: posted.ID}, nil
}

// notice shows both ends of a text that does not fit, as a report often closes with
// what matters, and attaches all of it.
func notice(c card.Card) outgoing {
	content, cut := markdown.Prompt{Card: c, CutNotice: cutNotice}.Content()
	if !cut {
		return newOutgoing(content)
	}
	whole, text := c.FullText(), []rune(c.Parts[0].Text)
	c.Parts = append(c.Parts, card.Part{Label: "It ends", Text: "…" + string(text[max(0, len(text)-noticeEnd):])})
	content, _ = markdown.Prompt{Card: c, CutNotice: cutNotice}.Content()
	message := newOutgoing(content)
	message.attach(textFile("notice.txt", whole))
	return message
}
