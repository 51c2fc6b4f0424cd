package relay

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/handoff/handoff/relay/text/words"
)

// answerQuestion takes a form, or else the person's own words. A refusal leaves rec
// as it was.
func (rec *record) answerQuestion(text string, form *Submission) error {
	switch {
	case rec.Fields != "":
		return rec.answerFields(form)
	case rec.MultiSelect && (form != nil || text == ""):
		return rec.answerChoices(form)
	case rec.MultiSelect:
		rec.Answer = numbersToLabels(text, rec.Options)
	case text == "":
		return invalid("The answer is empty. Type one, or choose Can't do it.")
	default:
		rec.Answer = text
	}
	return nil
}

func (rec *record) answerFields(form *Submission) error {
	fields, err := rec.fields()
	if err != nil {
		return err
	}
	entries, err := readForm(fields, form)
	if err != nil {
		return err
	}
	answers := map[string]json.RawMessage{}
	for i, field := range fields {
		// Strings always encode.
		switch entry := entries[i]; {
		case entry == nil:
		case field.Type == FieldNumber:
			answers[field.Name] = json.RawMessage(entry[0])
		case field.Type == FieldChoices:
			answers[field.Name], _ = json.Marshal(entry)
		default:
			answers[field.Name], _ = json.Marshal(entry[0])
		}
	}
	encoded, err := json.Marshal(answers)
	rec.Answers = string(encoded)
	return err
}

// answerChoices reads the form of a [Request.MultiSelect].
func (rec *record) answerChoices(form *Submission) error {
	entries, err := readForm([]Field{{Type: FieldChoices, Options: rec.Options, Optional: true}, {Optional: true}}, form)
	if err != nil {
		return err
	}
	said := slices.Concat(entries...)
	if len(said) == 0 {
		return &Error{Code: InvalidArgument, Field: 1, Message: "Choose at least one, or type an answer under Other."}
	}
	rec.Answer = strings.Join(said, labelSeparator)
	return nil
}

// readForm returns each field's text, number or chosen options, and nil for a blank one.
func readForm(fields []Field, form *Submission) ([][]string, error) {
	entries := make([][]string, len(fields))
	if form != nil && copy(entries, form.Values) < len(form.Values) {
		return nil, invalid("That is not this request's form. Press Answer to open it again.")
	}
	for i, field := range fields {
		var refusal *Error
		if entries[i], refusal = field.read(entries[i]); refusal != nil {
			refusal.Field = i + 1
			return nil, refusal
		}
	}
	return entries, nil
}

// read refuses in our own words alone: the label is the agent's text, and the value
// may be a password.
func (f Field) read(entered []string) ([]string, *Error) {
	var values []string
	for _, value := range entered {
		if value = strings.TrimSpace(words.Clean(value)); value != "" {
			values = append(values, value)
		}
	}
	switch {
	case values == nil && f.Optional:
		return nil, nil
	case values == nil:
		return nil, invalid("This field needs an answer.")
	case len(values) > 1 && f.Type != FieldChoices:
		return nil, invalid("This field takes only one answer.")
	case f.Type == FieldChoice, f.Type == FieldChoices:
		return f.chosen(values)
	case f.Type == FieldNumber:
		literal, ok := words.ParseNumber(values[0])
		if !ok {
			return nil, invalid("Enter a number, such as 1200 or 3.5, with no comma or unit.")
		}
		return []string{literal}, nil
	}
	if n := utf8.RuneCountInString(values[0]); n > MaxText {
		return nil, invalid("That has %d characters, so it was not kept. Shorten it to %d.", n, MaxText)
	}
	return values, nil
}

// chosen returns the options at those indexes, once each and in the agent's order.
func (f Field) chosen(indexes []string) ([]string, *Error) {
	picked := make([]string, len(f.Options))
	for _, index := range indexes {
		i, err := strconv.Atoi(index)
		if err != nil || i < 0 || i >= len(f.Options) {
			return nil, invalid("Choose from the options that are listed.")
		}
		picked[i] = f.Options[i]
	}
	return slices.DeleteFunc(picked, func(option string) bool { return option == "" }), nil
}
