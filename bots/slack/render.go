package slack

import (
	"regexp"
	"strings"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// Widths are in UTF-16 units. One breach of a limit loses the whole message.
const (
	// maxText, the limit for one text, is also all that a prompt gives to the
	// agent's parts together, as more is not read on a phone.
	maxText      = blockkit.MaxText
	maxRemark    = 1000
	maxMentions  = 1500
	maxLabel     = 75
	maxDialog    = 300
	maxInput     = 3000
	maxButtonURL = 3000
)

// inputID names both the block and the element of a form's one input.
const inputID = "text"

const cutNotice = "✂️ This is cut short. The whole text is in the thread."

// prompt lays out a card. The text is what a notification shows.
func prompt(m relay.Message) (text string, blocks []slack.Block) {
	c := card.New(m)
	text, _ = card.Cut(c.Summary(), 2000, blockkit.Escape)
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

func rows(c card.Card, deliveryID string) (blocks []slack.Block) {
	for _, row := range [][]card.Button{c.Buttons, c.Controls} {
		if len(row) > 0 {
			blocks = append(blocks, buttons(row, deliveryID))
		}
	}
	return blocks
}

func paragraph(text string) slack.Block {
	return slack.NewSectionBlock(plainWithin(text, maxText), nil, nil)
}

// mentions calls as many of the people as fit, each after a space.
func mentions(m relay.Message) string {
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

var wellFormedURL = regexp.MustCompile(`^https?://([\w.~:/?#@!$&'()*+,;=-]|%[[:xdigit:]]{2})+$`)

// fitsButton reports whether a button can open url. One that Slack finds
// malformed would lose the whole message, so an odd one is given on a press.
func fitsButton(url string) bool { return len(url) <= maxButtonURL && wellFormedURL.MatchString(url) }

func buttons(row []card.Button, deliveryID string) slack.Block {
	elements := make([]slack.BlockElement, len(row))
	for i, b := range row {
		button := slack.NewButtonBlockElement(b.ID, deliveryID, plainWithin(b.Label, maxLabel))
		if fitsButton(b.URL) {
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
			button.Confirm = slack.NewConfirmationBlockObject(blockkit.Plain(ask.Title), plainWithin(ask.Text, maxDialog), blockkit.Plain(ask.Yes), blockkit.Plain(ask.No))
			button.Confirm.Style = slack.StyleDanger
		}
		elements[i] = button
	}
	return slack.NewActionBlock("", elements...)
}

// modal lays out a form. Its submission names neither the button nor the
// prompt, so the modal carries both.
func modal(form *card.Form, buttonID string, click relay.Event) slack.ModalViewRequest {
	input := slack.NewPlainTextInputBlockElement(blockkit.Plain(form.Placeholder), inputID)
	input.Multiline, input.MaxLength, input.FocusOnLoad = form.Multiline, min(form.MaxLength, maxInput), true
	return slack.ModalViewRequest{
		Type:            slack.VTModal,
		Title:           blockkit.Plain(form.Title),
		Submit:          blockkit.Plain(form.Submit),
		Close:           blockkit.Plain("Cancel"),
		CallbackID:      buttonID,
		PrivateMetadata: click.DeliveryID + " " + click.Ref.Place + " " + click.Ref.ID,
		Blocks:          slack.Blocks{BlockSet: []slack.Block{slack.NewInputBlock(inputID, blockkit.Plain(form.Label), blockkit.Plain(form.Hint), input)}},
	}
}

// origin reads what [modal] put in a view's private metadata.
func origin(metadata string) (deliveryID string, ref relay.Ref) {
	deliveryID, rest, _ := strings.Cut(metadata, " ")
	ref.Place, ref.ID, _ = strings.Cut(rest, " ")
	return deliveryID, ref
}

// notice takes the place of a form that there is no point in sending again, or
// answers a click in the Home tab.
func notice(text string) *slack.ModalViewRequest {
	return &slack.ModalViewRequest{
		Type:   slack.VTModal,
		Title:  blockkit.Plain("Not sent"),
		Close:  blockkit.Plain("Close"),
		Blocks: slack.Blocks{BlockSet: []slack.Block{paragraph(text)}},
	}
}
