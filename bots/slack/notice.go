package slack

import (
	"cmp"
	"context"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

// Notify posts a notice, in the prompt's thread if there is one. Only a text that is
// swollen by the marks for invisible characters needs more than one message.
func (b *Bot) Notify(ctx context.Context, prompt api.Ref, m api.Message) (api.Ref, error) {
	c := card.Notice(m)
	summary, _ := card.Cut(c.Summary(), maxSummary, blockkit.Escape)
	blocks := []slack.Block{slack.NewSectionBlock(blockkit.Markup(c.Icon+" *"+blockkit.Escape(c.Title)+"*"), nil, nil)}
	if len(c.Facts) > 0 {
		blocks = append(blocks, blockkit.Facts(c.Facts))
	}
	pieces := card.Split(c.Parts[0].Text, maxText)
	blocks = append(blocks, blockkit.Quoted(c.Parts[0].Label, false, pieces[:min(len(pieces), textsPerMessage)]...))
	cut := len(pieces) > textsPerMessage
	if cut {
		blocks = append(blocks, paragraph(cutNotice))
	}
	blocks = append(blocks, slack.NewContextBlock("", blockkit.Plain(c.Hint)))

	content := []slack.MsgOption{inert(summary), slack.MsgOptionBlocks(blocks...)}
	if prompt.ID != "" {
		content = append(content, slack.MsgOptionTS(prompt.ID))
	}
	ref, err := b.post(ctx, cmp.Or(prompt.Place, m.Address), content...)
	if err != nil || !cut {
		return ref, err
	}
	thread := api.Ref{Place: ref.Place, ID: cmp.Or(prompt.ID, ref.ID)}
	return ref, b.forRelay(api.LimitAddress, b.attachText(ctx, thread, "notice.txt", c.FullText(), nil))
}
