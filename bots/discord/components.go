package discord

import (
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/markdown"
)

const buttonsPerRow = 5

// A step says which of a button's messages a press came from.
type step string

const (
	stepPrompt    step = "prompt"
	stepConfirmed step = "yes"
	stepDismissed step = "no"
)

// A target is what a component's custom_id names. It is all the state that a
// conversation has, so buttons work on any replica and after a restart.
type target struct {
	step       step
	deliveryID string
	buttonID   string
}

func (t target) String() string { return string(t.step) + ":" + t.deliveryID + ":" + t.buttonID }

func parseTarget(customID string) target {
	first, rest, _ := strings.Cut(customID, ":")
	deliveryID, buttonID, _ := strings.Cut(rest, ":")
	return target{step(first), deliveryID, buttonID}
}

// rows starts each group of buttons on a row of its own. Ten options, a way to
// decline and the controls take four of Discord's five.
func rows(deliveryID string, groups ...[]card.Button) []discordgo.ActionsRow {
	var list []discordgo.ActionsRow
	for _, group := range groups {
		for buttons := range slices.Chunk(group, buttonsPerRow) {
			var components []discordgo.MessageComponent
			for _, b := range buttons {
				components = append(components, button(deliveryID, b))
			}
			list = append(list, row(components...))
		}
	}
	return list
}

func button(deliveryID string, b card.Button) discordgo.Button {
	// Discord refuses the whole message over a URL that it dislikes, so an odd
	// one is given on a press instead.
	if markdown.IsPlainURL(b.URL) {
		return discordgo.Button{Label: b.Label, Style: discordgo.LinkButton, URL: b.URL}
	}
	style := discordgo.SecondaryButton
	switch b.Style {
	case card.Primary:
		style = discordgo.SuccessButton
	case card.Danger:
		style = discordgo.DangerButton
	case card.Plain:
	}
	return discordgo.Button{Label: b.Label, Style: style, CustomID: target{stepPrompt, deliveryID, b.ID}.String()}
}

// confirmation stands in for the dialog that Discord lacks.
func confirmation(t target, c *card.Confirm) outgoing {
	yes, no := t, t
	yes.step, no.step = stepConfirmed, stepDismissed
	message := newOutgoing("**" + markdown.Escape(c.Title) + "**\n" + markdown.Escape(c.Text))
	message.Components = append(message.Components, row(
		discordgo.Button{Label: c.Yes, Style: discordgo.DangerButton, CustomID: yes.String()},
		discordgo.Button{Label: c.No, Style: discordgo.SecondaryButton, CustomID: no.String()},
	))
	return message
}

func row(components ...discordgo.MessageComponent) discordgo.ActionsRow {
	return discordgo.ActionsRow{Components: components}
}
