package relay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/text/secrets"
)

// These are the most that the forms of both Slack and Discord can show.
const (
	maxFields      = 5
	maxFieldLabel  = 45
	maxFieldOption = 75
)

// A Field is one input of a question's form.
type Field struct {
	Name     string    `json:"name" jsonschema:"Its key in answers."`
	Label    string    `json:"label" jsonschema:"What the person reads. Up to 45 characters. Never ask for a password."`
	Type     FieldType `json:"type,omitempty" jsonschema:"text (the default), number, choice (one of options) or choices (several of them)."`
	Options  []string  `json:"options,omitempty" jsonschema:"For choice and choices: 2 to 10 distinct answers of up to 75 characters."`
	Optional bool      `json:"optional,omitempty" jsonschema:"The person may leave it blank."`
}

// A FieldType says what a [Field] takes. The zero value is [FieldText].
type FieldType string

// The types of a [Field].
const (
	FieldText    FieldType = "text"
	FieldNumber  FieldType = "number"
	FieldChoice  FieldType = "choice"
	FieldChoices FieldType = "choices"
)

func fieldPath(index int) string { return fmt.Sprintf("fields[%d]", index) }

func checkFieldLengths(fields []Field) error {
	if len(fields) > maxFields {
		return invalid("fields has %d entries: give 1 to %d, and ask for the rest in another request", len(fields), maxFields)
	}
	for i, field := range fields {
		path := fieldPath(i)
		if len(field.Options) > maxOptions {
			return errFieldOptionCount(path, len(field.Options))
		}
		err := cmp.Or(checkText(path+".name", field.Name, maxName), checkText(path+".label", field.Label, maxFieldLabel),
			checkLength(path+".type", string(field.Type), maxName))
		for _, option := range field.Options {
			err = cmp.Or(err, checkLength("one of "+path+".options", option, maxFieldOption))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func errFieldOptionCount(path string, n int) error {
	return invalid("%s.options has %d entries: give 2 to %d, or use type text", path, n, maxOptions)
}

// checkForm checks the ways to answer a question that go beyond one tap or one text.
func checkForm(d *draft, ask Ask) error {
	switch {
	case ask.AllowOther && len(d.Options) == 0:
		return invalid("allow_other is only for kind question with options: give options, or leave it out")
	case len(ask.Fields) == 0:
		d.AllowOther, d.MultiSelect = ask.AllowOther, ask.multiSelect
		return nil
	case !ask.Kind.takesOptions():
		return invalid("fields is only for kind question")
	case len(d.Options) > 0:
		return invalid("fields and options cannot be combined: make the options a field of type choice")
	}
	for i, field := range ask.Fields {
		if err := field.check(fieldPath(i)); err != nil {
			return err
		}
		if slices.ContainsFunc(ask.Fields[:i], func(earlier Field) bool { return earlier.Name == field.Name }) {
			return invalid("%s.name is that of an earlier field: make each distinct", fieldPath(i))
		}
	}
	encoded, err := json.Marshal(ask.Fields)
	d.Fields = string(encoded)
	return err
}

func (f Field) check(path string) error {
	switch {
	case strings.TrimSpace(f.Name) == "":
		return invalid("%s.name is required: give the field's key in answers", path)
	case strings.TrimSpace(f.Label) == "":
		return invalid("%s.label is required: say what the person should enter", path)
	case secrets.AsksForPassword(f.Label):
		return errAsksForPassword(path + ".label")
	}
	switch f.Type {
	case "", FieldText, FieldNumber:
		if len(f.Options) > 0 {
			return invalid("%s.options is only for types choice and choices: set type, or leave it out", path)
		}
		return nil
	case FieldChoice, FieldChoices:
		if len(f.Options) < 2 {
			return errFieldOptionCount(path, len(f.Options))
		}
		return checkOptionTexts(path+".options", f.Options, maxFieldOption)
	default:
		return invalid("%s.type must be text, number, choice or choices", path)
	}
}

// fields returns nil unless the request is a question with a form.
func (rec *record) fields() (fields []Field, err error) {
	if rec.Fields != "" {
		err = json.Unmarshal([]byte(rec.Fields), &fields)
	}
	return fields, err
}
