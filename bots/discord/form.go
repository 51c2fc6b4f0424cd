package discord

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/card"
)

// The library knows none of these components, and writes a label in every text
// input, which Discord refuses inside a Label. So modals have types of their own.
const (
	labelComponent         discordgo.ComponentType = 18
	radioGroupComponent    discordgo.ComponentType = 21
	checkboxGroupComponent discordgo.ComponentType = 22
)

const (
	maxInput      = 4000
	maxInputLabel = 45
	maxInputText  = 100 // a description, a placeholder or an option
	maxListed     = 10  // radio buttons or checkboxes in one group
)

type modal struct {
	CustomID   string     `json:"custom_id"`
	Title      string     `json:"title"`
	Components []labelled `json:"components"`
}

// A labelled is an input under its label. Discord reads no markup in any of its texts.
type labelled struct {
	Type        discordgo.ComponentType `json:"type"`
	Label       string                  `json:"label"`
	Description string                  `json:"description,omitempty"`
	Input       input                   `json:"component"`
}

// An input is a text input, a menu, or a group of radio buttons or checkboxes.
type input struct {
	Type discordgo.ComponentType `json:"type"`
	Name string                  `json:"custom_id"`
	// Required is always sent, as Discord's default is true.
	Required    bool                     `json:"required"`
	Style       discordgo.TextInputStyle `json:"style,omitempty"`
	Placeholder string                   `json:"placeholder,omitempty"`
	Value       string                   `json:"value,omitempty"`
	MaxLength   int                      `json:"max_length,omitempty"`
	Options     []option                 `json:"options,omitempty"`
	MinValues   *int                     `json:"min_values,omitempty"`
	MaxValues   int                      `json:"max_values,omitempty"`
}

type option struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

func form(t target, f *card.Form) modal {
	m := modal{CustomID: t.String(), Title: f.Title}
	for _, field := range f.Fields {
		row := labelled{Type: labelComponent, Description: description(field)}
		row.Label, _ = card.Cut(field.Label, maxInputLabel, nil)
		if field.Type == card.Choice || field.Type == card.Choices {
			row.Input = chooser(field)
		} else {
			row.Input = textInput(field)
		}
		row.Input.Name, row.Input.Required = field.Name, !field.Optional
		m.Components = append(m.Components, row)
	}
	return m
}

func shorten(text string) string {
	text, _ = card.Cut(text, maxInputText, nil)
	return text
}

// description repeats a label that had to be cut, as it has more room. Otherwise
// it is as many of the hint's sentences as fit.
func description(field card.Field) string {
	if card.Width(field.Label) > maxInputLabel {
		return shorten(field.Label)
	}
	hint := field.Hint
	for card.Width(hint) > maxInputText && strings.Contains(hint, ". ") {
		hint = hint[:strings.LastIndex(hint, ". ")+1]
	}
	return shorten(hint)
}

func textInput(field card.Field) input {
	in := input{
		Type:        discordgo.TextInputComponent,
		Style:       discordgo.TextInputShort,
		Placeholder: shorten(field.Placeholder),
		Value:       field.Initial,
		MaxLength:   field.Limit(maxInput),
	}
	if field.Multiline() {
		in.Style = discordgo.TextInputParagraph
	}
	if field.Type == card.Number { // Discord has no input for numbers.
		in.Placeholder = cmp.Or(in.Placeholder, "A number")
	}
	return in
}

// chooser shows every option at once where it can, and otherwise a menu.
func chooser(field card.Field) input {
	in := input{Type: discordgo.SelectMenuComponent}
	for i, label := range field.OptionLabels(shorten) {
		in.Options = append(in.Options, option{Label: label, Value: strconv.Itoa(i)})
	}
	switch n := len(in.Options); {
	case field.Type == card.Choices:
		in.MaxValues = n
		if n <= maxListed {
			in.Type = checkboxGroupComponent
		}
	case n >= 2 && n <= maxListed:
		in.Type = radioGroupComponent
	}
	if field.Optional && in.Type != radioGroupComponent {
		in.MinValues = new(0)
	}
	return in
}

// A modalRow is a submitted input. One that an older relay drew comes in a list.
type modalRow struct {
	Fields []modalField `json:"components"`
	Field  modalField   `json:"component"`
}

type modalField struct {
	Name   string   `json:"custom_id"`
	Value  string   `json:"value"`
	Values []string `json:"values"` // of a menu or of checkboxes
}

func (r modalRow) field() modalField {
	if len(r.Fields) > 0 {
		return r.Fields[0]
	}
	return r.Field
}

// entered returns what was entered in a modal's fields.
func (i interaction) entered() card.Values {
	values := card.Values{}
	for _, row := range i.Data.Rows {
		field := row.field()
		if field.Values == nil {
			field.Values = []string{field.Value}
		}
		values[field.Name] = field.Values
	}
	return values
}

// refusal words the refusal of a field for a message, as Discord closes a modal
// that is sent. It counts to the field, whose label may be the agent's text.
func (i interaction) refusal(field, reason string) string {
	if at := slices.IndexFunc(i.Data.Rows, func(r modalRow) bool { return r.field().Name == field }); at >= 0 && len(i.Data.Rows) > 1 {
		reason = fmt.Sprintf("Field %d of %d: %s", at+1, len(i.Data.Rows), reason)
	}
	return reason + " Press the button to try again."
}
