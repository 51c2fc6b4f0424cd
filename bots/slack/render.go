package slack

import (
	"strings"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

// Widths are in UTF-16 units. One breach of a limit loses the whole message.
const (
	// maxText, the limit for one text, is also all that a prompt gives to the
	// agent's parts together, as more is not read on a phone.
	maxText      = blockkit.MaxText
	maxSummary   = 2000
	maxRemark    = 1000
	maxMentions  = 1500
	maxLabel     = 75
	maxDialog    = 300
	maxButtonURL = 3000
)

const cutNotice = "✂️ This is cut short. The whole text is in the thread."

// prompt lays out a card. The text is what a notification shows.
func prompt(m api.Message) (text string, blocks []slack.Block) {
	c := card.New(m)
	text = c.SummaryWithin(maxSummary, blockkit.Escape)
	var people string
	if m.Shared && !c.Deadline.IsZero() {
		people = mentions(m)
	}
	text += people
	words, cut := body(c)
	blocks = append([]slack.Block{heading(c, people)}, words...)
	if cut {
		blocks = append(blocks, paragraph(cutNotice))
	}
	blocks = append(blocks, rows(c, m.DeliveryID)...)
	if c.Hint != "" {
		hint := c.Hint
		if m.Shared && m.TypedReplies {
			hint += " Replies go in this message's thread."
		}
		blocks = append(blocks, slack.NewContextBlock("", blockkit.Plain(hint)))
	}
	return text, blocks
}

func heading(c card.Card, people string) slack.Block {
	text := c.Icon + " *" + blockkit.Escape(c.Title) + "*\n"
	if c.Deadline.IsZero() {
		text += blockkit.Escape(c.Outcome)
	} else {
		text += "Expires " + blockkit.LocalTime(c.Deadline)
	}
	if people != "" {
		text += " ·" + people
	}
	return slack.NewSectionBlock(blockkit.Markup(text), nil, nil)
}

// body lays out a card's facts and parts, and reports whether the agent's words
// were cut.
func body(c card.Card) (blocks []slack.Block, cut bool) {
	parts, cut := c.Fit(maxText, nil)
	if remark := c.Remark; remark.Text != "" {
		remark.Text, _ = card.Cut(remark.Text, maxRemark, nil)
		parts = append(parts, remark)
	}
	if len(c.Facts) > 0 {
		blocks = append(blocks, blockkit.Facts(c.Facts))
	}
	for _, part := range parts {
		blocks = append(blocks, blockkit.Quoted(part.Label, part.Code, part.Text))
	}
	return blocks, cut
}

func paragraph(text string) slack.Block {
	return slack.NewSectionBlock(plainWithin(text, maxText), nil, nil)
}

// mentions calls as many of the people as fit, each after a space.
func mentions(m api.Message) string {
	var all strings.Builder
	for _, id := range m.Mentions {
		mention := " <@" + blockkit.Escape(id) + ">"
		if all.Len()+len(mention) > maxMentions {
			break
		}
		all.WriteString(mention)
	}
	return all.String()
}

// plainWithin leaves room for the entities that Slack stores the text with, and
// counts against the limit when a message is edited.
func plainWithin(text string, limit int) *slack.TextBlockObject {
	text, _ = card.Cut(text, limit, blockkit.Escape)
	return blockkit.Plain(unescaper.Replace(text))
}
