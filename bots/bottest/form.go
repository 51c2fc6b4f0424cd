package bottest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
)

// A FormField is one input of an open form.
type FormField struct {
	Label, Hint string
	Value       string   // the text that it holds when the form opens
	MaxLength   int      // in UTF-16 units, or 0 for no limit
	Options     []string // their labels, if it is a choice
	Multiple    bool     // it takes several options, or several lines
	Optional    bool
}

// FormEntries says what a person enters, by the field's label or the start of it: one
// text, or the labels of options. A field that it leaves out stays as it came.
type FormEntries map[string][]string

// A FormState is what a field holds when its form is sent.
type FormState struct {
	Text   string
	Chosen []int // indexes of options
}

// FillForm returns the state of each field. It fails where a person could not have
// made the entries, or could not have sent the form.
func FillForm(fields []FormField, entries FormEntries) ([]FormState, error) {
	labels, states := make([]string, len(fields)), make([]FormState, len(fields))
	for i, field := range fields {
		labels[i], states[i].Text = field.Label, field.Value
	}
	for label, entry := range entries {
		i, err := find(labels, label)
		if err != nil {
			return nil, err
		}
		if states[i], err = fields[i].enter(entry); err != nil {
			return nil, err
		}
	}
	for i, field := range fields {
		if !field.Optional && states[i].Text == "" && states[i].Chosen == nil {
			return nil, fmt.Errorf("%q is required, and empty", field.Label)
		}
	}
	return states, nil
}

func (f FormField) enter(entry []string) (state FormState, err error) {
	if f.Options == nil {
		state.Text = strings.Join(entry, "\n")
		entry = strings.Split(state.Text, "\n")
	} else {
		for _, label := range entry {
			i, err := find(f.Options, label)
			if err != nil {
				return FormState{}, err
			}
			state.Chosen = append(state.Chosen, i)
		}
	}
	switch {
	case len(entry) > 1 && !f.Multiple:
		return FormState{}, fmt.Errorf("%q takes one line or option, not %d", f.Label, len(entry))
	case f.MaxLength > 0 && len(utf16.Encode([]rune(state.Text))) > f.MaxLength:
		return FormState{}, fmt.Errorf("%q takes %d characters at most", f.Label, f.MaxLength)
	}
	return state, nil
}

func find(labels []string, want string) (int, error) {
	i := slices.Index(labels, want)
	if i < 0 {
		i = slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, want) })
	}
	if i < 0 {
		return 0, fmt.Errorf("no %q among %q", want, labels)
	}
	return i, nil
}
