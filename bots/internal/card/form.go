package card

import "github.com/handoff/handoff/relay"

// A Form is what a button asks for before it acts. A channel draws its fields in
// order, and returns what was entered as [Values].
type Form struct {
	Title  string // at most 24 UTF-16 units
	Submit string // at most 24
	Fields []Field
}

// A Field is one input of a [Form].
type Field struct {
	// Name is unique in the form, and never the agent's text. Channels use it as the
	// input's id, so they can read a submission without having kept the form.
	Name        string
	Type        FieldType
	Label       string // at most 45 UTF-16 units
	Hint        string // may name the site, so it must be shown as plain text
	Placeholder string // at most 100; warns of passwords where a hint cannot be shown
	Initial     string // what the field holds when the form opens
	MaxLength   int
}

// A FieldType says what a [Field] takes, and so how it is drawn.
type FieldType string

// The types of a [Field].
const (
	// Paragraph is text of any number of lines.
	Paragraph FieldType = "paragraph"
	// OneTimeCode is one line. A refused one may be a password, and is never shown again.
	OneTimeCode FieldType = "code"
)

// TextField names the field that becomes [relay.Input.Text], and so the one that
// the relay's refusal of a form is about. Forms that were opened before an
// upgrade carry this name, so it never changes.
const TextField = "text"

// Values holds what was entered in a form, by field name.
type Values map[string]string

func textForm(r relay.Request, title, label, submit string) *Form {
	return &Form{Title: title, Submit: submit, Fields: []Field{{
		Name:        TextField,
		Type:        Paragraph,
		Label:       label,
		Hint:        name(r.Agent) + " will read this. " + neverAPassword,
		Placeholder: neverAPassword,
		MaxLength:   relay.MaxText,
	}}}
}

func codeForm(r relay.Request) *Form {
	hint := name(r.Agent) + " can read this code once"
	if r.Site != "" {
		site, _ := Cut(cleaner{}.line(r.Site), MaxFact, nil)
		hint += ", and says that it is for " + site
	}
	return &Form{Title: "Enter code", Submit: "Send code", Fields: []Field{{
		Name:        TextField,
		Type:        OneTimeCode,
		Label:       "One-time code",
		Hint:        hint + ". " + neverAPassword,
		Placeholder: "Such as 123456. " + neverAPassword,
		// Longer than any code: a field that trimmed a pasted password could turn it into one.
		MaxLength: 100,
	}}}
}
