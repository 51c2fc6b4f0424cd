package slack

import (
	"fmt"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// Widths are in UTF-16 units. One breach of a limit loses the whole message.
const (
	// maxText is Slack's 3000 for one text, less a margin. It is also all that a
	// prompt gives to the agent's parts together, as more is not read on a phone.
	maxText     = 2900
	maxRemark   = 1000
	maxMentions = 1500
	maxLabel    = 75
	maxDialog   = 300
	maxInput    = 3000
)

// inputID names both the block and the element of a form's one input.
const inputID = "text"

const cutNotice = "✂️ This is cut short. The whole text is in the thread."

// prompt lays out a card. The text is what a notification shows.
func prompt(m relay.Message) (text string, blocks []slack.Block) {
	c := card.New(m)
	text, _ = card.Cut(c.Summary(), 2000, escape)
	heading := c.Icon + " *" + escape(c.Title) + "*\n"
	if c.Deadline.IsZero() {
		heading += escape(c.Outcome)
	} else {
		heading += "Expires " + localTime(c.Deadline)
		if people := mentions(m); people != "" {
			heading += " ·" + people
			text += people
		}
	}
	blocks = append(blocks, slack.NewSectionBlock(markup(heading), nil, nil))

	parts, cut := c.Fit(maxText, nil)
	if remark := c.Remark; remark.Text != "" {
		remark.Text, _ = card.Cut(remark.Text, maxRemark, nil)
		parts = append(parts, remark)
	}
	if len(c.Facts) > 0 {
		blocks = append(blocks, facts(c.Facts))
	}
	for _, part := range parts {
		blocks = append(blocks, quoted(part.Label, part.Code, part.Text))
	}
	if cut {
		blocks = append(blocks, slack.NewSectionBlock(plain(cutNotice), nil, nil))
	}
	for _, row := range [][]card.Button{c.Buttons, c.Controls} {
		if len(row) > 0 {
			blocks = append(blocks, buttons(row, m.DeliveryID))
		}
	}
	if c.Hint != "" {
		hint := c.Hint
		if m.Shared && m.TypedReplies {
			hint += " Replies go in this message's thread."
		}
		blocks = append(blocks, slack.NewContextBlock("", plain(hint)))
	}
	return text, blocks
}

// localTime has each reader's Slack show t in their own time zone.
func localTime(t time.Time) string {
	return fmt.Sprintf("<!date^%d^{date_short_pretty} at {time}|%s>", t.Unix(), card.Time(t))
}

// mentions calls as many of a room's people as fit, each after a space.
func mentions(m relay.Message) string {
	if !m.Shared {
		return ""
	}
	var all strings.Builder
	for _, id := range m.Mentions {
		mention := " <@" + escape(id) + ">"
		if all.Len()+len(mention) > maxMentions {
			break
		}
		all.WriteString(mention)
	}
	return all.String()
}

// markup holds our own words. Verbatim keeps a bare @here from going live.
func markup(text string) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.MarkdownType, Text: text, Verbatim: true}
}

func plain(text string) *slack.TextBlockObject {
	return &slack.TextBlockObject{Type: slack.PlainTextType, Text: text, Emoji: new(false)}
}

// plainWithin leaves room for the entities that Slack stores the text with, and
// counts against the limit when a message is edited.
func plainWithin(text string, limit int) *slack.TextBlockObject {
	text, _ = card.Cut(text, limit, escape)
	return plain(unescaper.Replace(text))
}

func bold(text string) slack.RichTextSectionElement {
	return slack.NewRichTextSectionTextElement(text, &slack.RichTextSectionTextStyle{Bold: true})
}

func facts(list []card.Fact) slack.Block {
	var line []slack.RichTextSectionElement
	separator := ""
	for _, fact := range list {
		line = append(line, bold(separator+fact.Label+": "),
			slack.NewRichTextSectionTextElement(fact.Value, &slack.RichTextSectionTextStyle{Code: true}))
		separator = "\n"
	}
	return slack.NewRichTextBlock("", slack.NewRichTextSection(line...))
}

// quoted frames untrusted text under a label. Rich text is structure and has no
// markup, so nothing in the text can ping, link, format or end the frame.
func quoted(label string, code bool, pieces ...string) slack.Block {
	elements := make([]slack.RichTextSectionElement, len(pieces))
	for i, piece := range pieces {
		elements[i] = slack.NewRichTextSectionTextElement(piece, nil)
	}
	var frame slack.RichTextElement = &slack.RichTextQuote{Type: slack.RTEQuote, Elements: elements}
	if code {
		frame = &slack.RichTextPreformatted{Type: slack.RTEPreformatted, Elements: elements}
	}
	return slack.NewRichTextBlock("", slack.NewRichTextSection(bold(label)), frame)
}

func buttons(row []card.Button, deliveryID string) slack.Block {
	elements := make([]slack.BlockElement, len(row))
	for i, b := range row {
		button := slack.NewButtonBlockElement(b.ID, deliveryID, plainWithin(b.Label, maxLabel))
		if b.URL != "" {
			// Slack reports this click too. With no delivery it is only acknowledged.
			button.URL, button.Value = b.URL, ""
		}
		switch b.Style {
		case card.Primary:
			button.Style = slack.StylePrimary
		case card.Danger:
			button.Style = slack.StyleDanger
		case card.Plain:
		}
		if ask := b.Confirm; ask != nil {
			button.Confirm = slack.NewConfirmationBlockObject(plain(ask.Title), plainWithin(ask.Text, maxDialog), plain(ask.Yes), plain(ask.No))
			button.Confirm.Style = slack.StyleDanger
		}
		elements[i] = button
	}
	return slack.NewActionBlock("", elements...)
}

// modal lays out a form. Its submission names neither the button nor the
// prompt, so the modal carries both.
func modal(form *card.Form, buttonID string, click relay.Event) slack.ModalViewRequest {
	input := slack.NewPlainTextInputBlockElement(plain(form.Placeholder), inputID)
	input.Multiline, input.MaxLength, input.FocusOnLoad = form.Multiline, min(form.MaxLength, maxInput), true
	return slack.ModalViewRequest{
		Type:            slack.VTModal,
		Title:           plain(form.Title),
		Submit:          plain(form.Submit),
		Close:           plain("Cancel"),
		CallbackID:      buttonID,
		PrivateMetadata: click.DeliveryID + " " + click.Ref.Place + " " + click.Ref.ID,
		Blocks:          slack.Blocks{BlockSet: []slack.Block{slack.NewInputBlock(inputID, plain(form.Label), plain(form.Hint), input)}},
	}
}

// origin reads what [modal] put in a view's private metadata.
func origin(metadata string) (deliveryID string, ref relay.Ref) {
	deliveryID, rest, _ := strings.Cut(metadata, " ")
	ref.Place, ref.ID, _ = strings.Cut(rest, " ")
	return deliveryID, ref
}

// notice takes the place of a form that there is no point in sending again.
func notice(text string) *slack.ModalViewRequest {
	return &slack.ModalViewRequest{
		Type:   slack.VTModal,
		Title:  plain("Not sent"),
		Close:  plain("Close"),
		Blocks: slack.Blocks{BlockSet: []slack.Block{slack.NewSectionBlock(plainWithin(text, maxText), nil, nil)}},
	}
}
