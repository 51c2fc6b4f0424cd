package relay

import (
	"encoding/json"
	"slices"

	"github.com/handoff/handoff/relay/api"
)

// checkForm checks the ways to answer a question that go beyond one tap or one text.
func checkForm(d *draft, ask api.Ask) error {
	switch {
	case ask.AllowOther && len(d.Options) == 0:
		return api.Invalid("allow_other is only for kind question with options: give options, or leave it out")
	case len(ask.Fields) == 0:
		d.AllowOther, d.MultiSelect = ask.AllowOther, ask.MultiSelect
		return nil
	case !ask.Kind.TakesOptions():
		return api.Invalid("fields is only for kind question")
	case len(d.Options) > 0:
		return api.Invalid("fields and options cannot be combined: make the options a field of type choice")
	}
	for i, field := range ask.Fields {
		if err := field.Check(api.FieldPath(i)); err != nil {
			return err
		}
		if slices.ContainsFunc(ask.Fields[:i], func(earlier api.Field) bool { return earlier.Name == field.Name }) {
			return api.Invalid("%s.name is that of an earlier field: make each distinct", api.FieldPath(i))
		}
	}
	encoded, err := json.Marshal(ask.Fields)
	d.Fields = string(encoded)
	return err
}
