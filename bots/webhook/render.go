package webhook

import (
	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/markdown"
	"github.com/handoff/handoff/relay/api"
)

const (
	invitation = "Answer here:"
	cutNotice  = "✂️ This is cut short. Read all of it at the link before you answer."

	suppressEmbeds = 1 << 2
)

// A body is the prompt twice over. Each platform reads its own fields and
// ignores the other's.
type body struct {
	// Discord's. Content comes first, so that a script's first URL is the link.
	Content         string   `json:"content"`
	AllowedMentions mentions `json:"allowed_mentions"`
	Flags           int      `json:"flags"`

	// Slack's. Unfurling would have Slack fetch the one-tap page.
	Text        string        `json:"text"`
	Blocks      []slack.Block `json:"blocks"`
	UnfurlLinks bool          `json:"unfurl_links"`
	UnfurlMedia bool          `json:"unfurl_media"`
}

// mentions lists the kinds of mention that may ping: none.
type mentions struct {
	Parse [0]string `json:"parse"`
}

// render makes the one-tap link the only link. The agent's URL stays text, and
// its live view opens from the page.
func render(m api.Message) body {
	m.Shared = true // there is no telling who reads what a webhook is sent
	return layOut(card.New(m), m.Link)
}

func layOut(c card.Card, link string) body {
	prompt := markdown.Prompt{Card: c, CutNotice: cutNotice}
	b := body{Flags: suppressEmbeds, Text: notification(c)}
	heading := c.Icon + " *" + blockkit.Escape(c.Title) + "*"
	if link != "" { // a test message and a notice have none
		prompt.Lead = "**" + invitation + "** <" + link + ">"
		b.Text += "\n" + blockkit.Link(link)
		heading += "\n*" + invitation + "* " + blockkit.Link(link)
	}
	b.Content, _ = prompt.Content()
	b.Blocks = blocks(c, heading)
	return b
}

// notification is also all that a receiver without blocks shows. Those read it
// as one markup or another, and a code span is inert in each.
func notification(c card.Card) string {
	return markdown.Span(blockkit.Escape(card.BreakURLs(c.Summary())))
}

// blocks has a link where a button might be, as Slack marks a button's click as
// failed unless an app acknowledges it.
func blocks(c card.Card, heading string) []slack.Block {
	if !c.Deadline.IsZero() {
		heading += "\nExpires " + blockkit.LocalTime(c.Deadline)
	}
	list := []slack.Block{slack.NewSectionBlock(blockkit.Markup(heading), nil, nil)}
	if len(c.Facts) > 0 {
		list = append(list, blockkit.Facts(c.Facts))
	}
	parts, cut := c.Fit(blockkit.MaxText, nil)
	for _, part := range parts {
		list = append(list, blockkit.Quoted(part.Label, part.Code, part.Text))
	}
	if cut {
		list = append(list, slack.NewSectionBlock(blockkit.Plain(cutNotice), nil, nil))
	}
	if c.Hint != "" {
		list = append(list, slack.NewContextBlock("", blockkit.Plain(c.Hint)))
	}
	return list
}
