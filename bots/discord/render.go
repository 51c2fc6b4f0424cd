package discord

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

const (
	maxContent = 2000
	// maxOutcome leaves room for the request, however long its people's names are.
	maxOutcome = 400

	fullTextFile = "request.txt"
	cutNotice    = "✂️ This was too long to show. The attached file has all of it."
)

// render draws a prompt. All of it is in the message's content, as people can
// turn embeds off and still see the buttons.
func render(m relay.Message) outgoing {
	c := card.New(m)
	shown := c
	if c.Remark.Text != "" {
		shown.Parts = append(slices.Clip(c.Parts), c.Remark)
	}
	// What the card takes with its texts left out tells how much room they have.
	frame := slices.Clone(shown.Parts)
	for i := range frame {
		frame[i].Text = ""
	}
	parts, cut := shown.Fit(maxContent-card.Width(layout(c, frame, "", true)), escapeBlock)

	prompt := newOutgoing(layout(c, parts, m.Request.URL, cut))
	prompt.Components = append(prompt.Components, rows(m.DeliveryID, c.Buttons, c.Controls)...)
	if cut {
		prompt.attach(fullTextFile, c.FullText())
	}
	return prompt
}

// layout writes the card around its parts, whose texts are escaped already and
// which end with the remark if there is one. A part that is exactly the agent's
// page becomes a link.
func layout(c card.Card, parts []card.Part, page string, cut bool) string {
	lines := []string{c.Icon + " **" + escape(c.Title) + "**"}
	if c.Outcome != "" {
		outcome, _ := card.Cut(c.Outcome, maxOutcome, escape)
		lines = append(lines, outcome)
	}
	for _, fact := range c.Facts {
		lines = append(lines, fmt.Sprintf("%s: `%s`", escape(fact.Label), escapeSpan(fact.Value)))
	}
	if !c.Deadline.IsZero() {
		lines = append(lines, fmt.Sprintf("Expires <t:%[1]d:R>, at <t:%[1]d:t>", c.Deadline.Unix()))
	}
	for _, part := range parts {
		text := block(part.Text)
		if part.Text == page && plainURL.MatchString(page) {
			text = "<" + page + ">"
		}
		lines = append(lines, "**"+escape(part.Label)+"**", text)
	}
	if cut {
		lines = append(lines, cutNotice)
	}
	if c.Hint != "" {
		lines = append(lines, "-# "+escape(c.Hint))
	}
	return strings.Join(lines, "\n")
}

// plainURL matches a URL that holds no markup, and whose host has the dot that
// Discord demands of a button's.
var plainURL = regexp.MustCompile(`^https?://[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)+(:\d+)?([/?#][\w.~:/?#&=%+,;-]*)?$`)

// block holds untrusted text. Inside a code block nothing formats, links or
// pings, and its border shows where the agent's words end.
func block(escaped string) string { return "```\n" + escaped + "\n```" }

// Code has no escapes, so backticks that would end it give way to a character
// that reads the same.
const falseBacktick = "ˋ"

func escapeBlock(s string) string {
	return strings.ReplaceAll(s, "```", strings.Repeat(falseBacktick, 3))
}

func escapeSpan(s string) string { return strings.ReplaceAll(s, "`", falseBacktick) }

var markup = regexp.MustCompile("[\\\\*_~`|<>\\[\\]@#]")

// escape is for our own wording, in which an operator's names may hold markup.
func escape(s string) string { return markup.ReplaceAllString(s, `\$0`) }

// note is a message in our own words.
func note(text string) outgoing {
	content, _ := card.Cut(text, maxContent, escape)
	return newOutgoing(content)
}

// liveView gives a link that a button could not hold.
func liveView(link string) outgoing {
	const lead = "The agent's live view:\n"
	content := lead + block(escapeBlock(link))
	if plainURL.MatchString(link) {
		content = lead + "<" + link + ">"
	}
	if card.Width(content) <= maxContent {
		return newOutgoing(content)
	}
	message := note("The link to the agent's live view is in the attached file.")
	message.attach("live-view.txt", link)
	return message
}
