package discord

import (
	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/bots/internal/markdown"
	"github.com/handoff/handoff/relay"
)

const (
	fullTextFile = "request.txt"
	cutNotice    = "✂️ This was too long to show. The attached file has all of it."
)

// render draws a prompt. All of it is in the message's content, as people can
// turn embeds off and still see the buttons.
func render(m relay.Message) outgoing {
	c := card.New(m)
	content, cut := markdown.Prompt{Card: c, Page: m.Request.URL, CutNotice: cutNotice}.Content()
	prompt := newOutgoing(content)
	prompt.Components = append(prompt.Components, rows(m.DeliveryID, c.Buttons, c.Controls)...)
	if cut {
		prompt.attach(fullTextFile, c.FullText())
	}
	return prompt
}

// note is a message in our own words.
func note(text string) outgoing {
	content, _ := card.Cut(text, markdown.MaxContent, markdown.Escape)
	return newOutgoing(content)
}

// liveView gives a link that a button could not hold.
func liveView(link string) outgoing {
	const lead = "The agent's live view:\n"
	content := lead + markdown.Block(link)
	if markdown.IsPlainURL(link) {
		content = lead + "<" + link + ">"
	}
	if card.Width(content) <= markdown.MaxContent {
		return newOutgoing(content)
	}
	message := note("The link to the agent's live view is in the attached file.")
	message.attach("live-view.txt", link)
	return message
}
