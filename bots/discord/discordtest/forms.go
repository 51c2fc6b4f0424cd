package discordtest

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/handoff/handoff/bots/bottest"
)

// A Modal is an open form.
type Modal struct {
	Fields []bottest.FormField

	customID string
	rows     []discordComponent
	over     Message
}

func newDiscordModal(body discordBody, over Message) *Modal {
	m := &Modal{customID: body.CustomID, rows: body.Components, over: over}
	for _, row := range m.rows {
		c := row.input()
		field := bottest.FormField{
			Label: cmp.Or(row.Label, c.Label), Hint: row.Description, Value: c.Value, Optional: !c.required(),
			Multiple: c.Style == discordParagraph || c.MaxValues > 1 || (c.Type == discordCheckboxes && c.MaxValues == 0),
		}
		if c.Type == discordTextInput {
			field.MaxLength = cmp.Or(c.MaxLength, 4000)
		}
		for _, option := range c.Options {
			field.Options = append(field.Options, option.Label)
		}
		m.Fields = append(m.Fields, field)
	}
	return m
}

// input returns what a modal's label or row holds.
func (c discordComponent) input() discordComponent {
	switch {
	case c.Type == discordLabel && c.Component != nil:
		return *c.Component
	case c.Type == discordRow && len(c.Components) == 1:
		return c.Components[0]
	}
	return discordComponent{}
}

func (c discordComponent) required() bool { return c.Required == nil || *c.Required }

var errNoModal = errors.New("no modal was opened")

// Submit has user send a modal with text in its first field.
func (d *Server) Submit(ctx context.Context, modal *Modal, text, user string) (Answer, error) {
	if modal == nil {
		return Answer{}, errNoModal
	}
	return d.submit(ctx, modal, []bottest.FormState{{Text: text}}, user)
}

// Fill is [Server.Submit] for a modal with any fields, and fails where Discord
// would not let a person send it.
func (d *Server) Fill(ctx context.Context, modal *Modal, entries bottest.FormEntries, user string) (Answer, error) {
	if modal == nil {
		return Answer{}, errNoModal
	}
	states, err := bottest.FillForm(modal.Fields, entries)
	if err != nil {
		return Answer{}, err
	}
	return d.submit(ctx, modal, states, user)
}

func (d *Server) submit(ctx context.Context, modal *Modal, states []bottest.FormState, user string) (Answer, error) {
	data := discordInteractionData{CustomID: modal.customID}
	for i, state := range states {
		drawn := modal.rows[i].input()
		sent := discordComponent{Type: drawn.Type, CustomID: drawn.CustomID, Value: state.Text}
		for _, chosen := range state.Chosen {
			if value := drawn.Options[chosen].Value; drawn.Type == discordRadios {
				sent.Value = value
			} else {
				sent.Values = append(sent.Values, value)
			}
		}
		row := discordComponent{Type: discordLabel, Component: &sent}
		if modal.rows[i].Type == discordRow {
			row = discordComponent{Type: discordRow, Components: []discordComponent{sent}}
		}
		data.Components = append(data.Components, row)
	}
	return d.interact(ctx, discordSubmit, user, modal.over, data)
}

func (b discordBody) checkModal() (l discordLimits) {
	l.length("a modal's title", b.Title, 1, 45)
	l.length("a modal's custom_id", b.CustomID, 1, 100)
	l.count("the number of a modal's rows", len(b.Components), 1, 5)
	var ids []string
	for _, row := range b.Components {
		c := row.input()
		l.length("an input's label", cmp.Or(row.Label, c.Label), 1, 45)
		l.length("a label's description", row.Description, 0, 100)
		l.require(row.Type != discordLabel || c.Label == "", "an input in a label has a label of its own")
		l.require(row.Type != discordRow || c.Type == discordTextInput, "a modal's row holds other than one text input")
		l.require(!slices.Contains(ids, c.CustomID), "a custom_id is repeated")
		ids = append(ids, c.CustomID)
		l.input(c)
	}
	return l
}

func (l *discordLimits) input(c discordComponent) {
	l.length("an input's custom_id", c.CustomID, 1, 100)
	l.length("an input's placeholder", c.Placeholder, 0, 100)
	l.require(!c.Disabled, "a modal's input is disabled")
	switch c.Type {
	case discordTextInput:
		l.count("an input's style", c.Style, 1, discordParagraph)
		l.count("an input's max_length", c.MaxLength, 0, 4000)
		l.length("an input's value", c.Value, 0, cmp.Or(c.MaxLength, 4000))
	case discordSelect:
		l.options(c, 1, 25)
	case discordRadios:
		l.options(c, 2, 10)
	case discordCheckboxes:
		l.options(c, 1, 10)
	default:
		l.require(false, "a modal's component is not a known input")
	}
}

func (l *discordLimits) options(c discordComponent, least, most int) {
	l.count("the number of options", len(c.Options), least, most)
	l.count("max_values", c.MaxValues, 0, len(c.Options))
	l.require(!c.required() || c.MinValues == nil || *c.MinValues > 0, "a required input has min_values 0")
	for i, option := range c.Options {
		l.length("an option's label", option.Label, 1, 100)
		l.length("an option's value", option.Value, 1, 100)
		l.require(!slices.ContainsFunc(c.Options[:i], func(other discordOption) bool { return other.Value == option.Value }), "an option's value is repeated")
	}
}
