package api

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

func fieldPath(index int) string { return fmt.Sprintf("fields[%d]", index) }

func checkFieldLengths(fields []Field) error {
	if len(fields) > maxFields {
		return Invalid("fields has %d entries: give 1 to %d, and ask for the rest in another request", len(fields), maxFields)
	}
	for i, field := range fields {
		path := fieldPath(i)
		if len(field.Options) > MaxOptions {
			return errFieldOptionCount(path, len(field.Options))
		}
		err := cmp.Or(CheckText(path+".name", field.Name, MaxName), CheckText(path+".label", field.Label, maxFieldLabel),
			CheckLength(path+".type", string(field.Type), MaxName))
		for _, option := range field.Options {
			err = cmp.Or(err, CheckLength("one of "+path+".options", option, maxFieldOption))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func errFieldOptionCount(path string, n int) error {
	return Invalid("%s.options has %d entries: give 2 to %d, or use type text", path, n, MaxOptions)
}

func (f Field) check(path string) error {
	switch {
	case strings.TrimSpace(f.Name) == "":
		return Invalid("%s.name is required: give the field's key in answers", path)
	case strings.TrimSpace(f.Label) == "":
		return Invalid("%s.label is required: say what the person should enter", path)
	case secrets.AsksForPassword(f.Label):
		return errAsksForPassword(path + ".label")
	}
	switch f.Type {
	case "", FieldText, FieldNumber:
		if len(f.Options) > 0 {
			return Invalid("%s.options is only for types choice and choices: set type, or leave it out", path)
		}
		return nil
	case FieldChoice, FieldChoices:
		if len(f.Options) < 2 {
			return errFieldOptionCount(path, len(f.Options))
		}
		return checkOptionTexts(path+".options", f.Options, maxFieldOption)
	default:
		return Invalid("%s.type must be text, number, choice or choices", path)
	}
}

func checkOptionTexts(name string, options []string, most int) error {
	for i, option := range options {
		if err := CheckText("one of "+name, option, most); err != nil {
			return err
		}
		if strings.TrimSpace(option) == "" {
			return Invalid("%s has a blank entry: give each one words", name)
		}
		if slices.Contains(options[:i], option) {
			return Invalid("%s has the same entry twice: make each distinct", name)
		}
	}
	return nil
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
		return nil, Invalid("This field needs an answer.")
	case len(values) > 1 && f.Type != FieldChoices:
		return nil, Invalid("This field takes only one answer.")
	case f.Type == FieldChoice, f.Type == FieldChoices:
		return f.chosen(values)
	case f.Type == FieldNumber:
		literal, ok := words.ParseNumber(values[0])
		if !ok {
			return nil, Invalid("Enter a number, such as 1200 or 3.5, with no comma or unit.")
		}
		return []string{literal}, nil
	}
	if n := utf8.RuneCountInString(values[0]); n > MaxText {
		return nil, Invalid("That has %d characters, so it was not kept. Shorten it to %d.", n, MaxText)
	}
	return values, nil
}

// chosen returns the options at those indexes, once each and in the agent's order.
func (f Field) chosen(indexes []string) ([]string, *Error) {
	picked := make([]string, len(f.Options))
	for _, index := range indexes {
		i, err := strconv.Atoi(index)
		if err != nil || i < 0 || i >= len(f.Options) {
			return nil, Invalid("Choose from the options that are listed.")
		}
		picked[i] = f.Options[i]
	}
	return slices.DeleteFunc(picked, func(option string) bool { return option == "" }), nil
}

// ReadForm returns each field's text, number or chosen options, and nil for a blank one.
func ReadForm(fields []Field, form *Submission) ([][]string, error) {
	entries := make([][]string, len(fields))
	if form != nil && copy(entries, form.Values) < len(form.Values) {
		return nil, Invalid("That is not this request's form. Press Answer to open it again.")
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
