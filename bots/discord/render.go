package discord

import (
	"net/http"
	"strings"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/markdown"
	"github.com/handoff/handoff/relay/api"
)

const (
	remarkFile = "answer.txt"
	cutNotice  = "✂️ This was too long to show. The attached file has all of it."
)

// render draws a prompt. All of it is in the message's content, as people can
// turn embeds off and still see the buttons. What had to be cut is in files,
// whose names change when their text does, so that each is uploaded once.
func render(m api.Message) (prompt outgoing, files []attachment) {
	c := card.New(m)
	content, cut := markdown.Prompt{Card: c, Page: m.Request.URL, CutNotice: cutNotice}.Content()
	prompt = newOutgoing(content)
	prompt.Components = append(prompt.Components, rows(m.DeliveryID, c.Buttons, c.Controls)...)
	if !cut {
		return prompt, nil
	}
	files = append(files, textFile(card.FullTextFile(m.Request), card.Card{Title: c.Title, Facts: c.Facts, Parts: c.Parts}.FullText()))
	if c.Remark.Text != "" && !strings.Contains(content, markdown.Block(c.Remark.Text)) {
		files = append(files, textFile(remarkFile, card.Card{Title: c.Title, Remark: c.Remark}.FullText()))
	}
	return prompt, files
}

// screenshot names a picture by its format, which is how Discord knows to show it.
func screenshot(image []byte) attachment {
	mediaType := http.DetectContentType(image)
	return attachment{Name: "screenshot." + strings.TrimPrefix(mediaType, "image/"), mediaType: mediaType, content: image}
}

// reminder is the only message that pings.
func reminder(m api.Message) outgoing {
	var content strings.Builder
	for _, id := range m.Mentions {
		content.WriteString("<@" + id + "> ")
	}
	message := newOutgoing(content.String() + markdown.Escape(card.Reminder(m)))
	message.AllowedMentions.Users = m.Mentions
	return message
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
	message.attach(textFile("live-view.txt", link))
	return message
}
