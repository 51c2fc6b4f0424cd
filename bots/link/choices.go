package link

import (
	"slices"
	"strconv"
	"strings"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// A choice is one HTML form. Only a note, which is a textarea, is shared by several
// buttons, so Enter in one button's field can never press another.
type choice struct {
	Buttons []card.Button // drawn before the fields
	Submit  *card.Button  // drawn after them
	Inputs  []input
	Fold    string // if set, the fields are folded away under these words
	Note    bool   // its one field is the optional note
	Open    bool   // it holds what was entered before a refusal
}

// An input is a form's field as it stands on the page.
type input struct {
	card.Field
	ID      string   // unique on the page
	Value   string   // the initial text, or what was entered before a refusal
	Picked  []string // the indexes of the options that were chosen before a refusal
	Problem string
}

// Chosen reports whether the option at that index is chosen.
func (in input) Chosen(index int) bool { return slices.Contains(in.Picked, strconv.Itoa(index)) }

// newChoices gives each button a form, apart from those that share the note.
func newChoices(c card.Page) []*choice {
	var list []*choice
	var noted *choice
	for _, b := range c.Buttons {
		switch {
		case c.Note != nil && card.TakesNote(b.ID):
			if noted == nil {
				noted = &choice{Inputs: newInputs("note", c.Note), Fold: c.Note.Title, Note: true}
				noted.Inputs[0].Optional = true
				list = append(list, noted)
			}
			if b.Form == nil {
				noted.Buttons = append(noted.Buttons, b)
			} else {
				b.Style = card.Danger
				noted.Submit = &b
			}
		case b.Form == nil:
			list = append(list, &choice{Buttons: []card.Button{b}})
		case b.Style == card.Primary:
			list = append(list, &choice{Submit: &b, Inputs: newInputs(b.ID, b.Form)})
		default:
			fold := b.Label
			b.Label, b.Style = b.Form.Submit, card.Primary
			list = append(list, &choice{Submit: &b, Inputs: newInputs(b.ID, b.Form), Fold: fold})
		}
	}
	return list
}

func newInputs(prefix string, form *card.Form) []input {
	inputs := make([]input, len(form.Fields))
	for i, field := range form.Fields {
		inputs[i] = input{Field: field, ID: prefix + "-" + field.Name, Value: field.Initial}
		// Forms repeat a warning for channels that show one field at a time.
		if slices.ContainsFunc(form.Fields[:i], func(earlier card.Field) bool { return strings.HasPrefix(earlier.Hint, field.Hint) }) {
			inputs[i].Hint = ""
		}
	}
	return inputs
}

// posted returns the form that a button was pressed in, or nil if it had no fields.
// An Edit form from before somebody's edit is none of these: its values would undo that edit.
func posted(choices []*choice, buttonID string) *choice {
	for _, c := range choices {
		if c.Note && card.TakesNote(buttonID) || c.Submit != nil && c.Submit.ID == buttonID {
			return c
		}
	}
	return nil
}

// refuse gives back what was entered, and reports whether the refusal could be put
// beside a field. One that is about the whole form goes beside the first.
func (c *choice) refuse(values card.Values, refusal *relay.Error) bool {
	c.Open = true
	for i := range c.Inputs {
		if in := &c.Inputs[i]; in.Type != card.OneTimeCode {
			in.Value, in.Picked = values.Get(in.Name), values[in.Name]
		}
	}
	at := max(refusal.Field-1, 0)
	if at >= len(c.Inputs) || refusal.Field == 0 && refusal.Code == relay.Conflict {
		return false
	}
	c.Inputs[at].Problem = refusal.Message
	return true
}
