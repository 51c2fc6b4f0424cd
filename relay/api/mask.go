package api

import (
	"encoding/json"

	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/text/secrets"
)

// Mask replaces each text that an agent or a person wrote. It changes no slice, as the
// record that they come from may be shared.
func (r *Request) Mask(m *secrets.Masker) {
	if r.Tool != nil {
		maskToolUse(r.Tool, m)
		r.Review.Parts = MaskParts(m, r.Tool.Input, r.Review.Parts)
		r.Review.Needs = mapped(r.Review.Needs, m.Text)
	}
	r.Action, r.Context = MaskJSON(m, r.Action), MaskJSON(m, r.Context)
	MaskTexts(m, &r.Task, &r.URL, &r.RequestedBy, &r.Project, &r.Origin.Host, &r.Origin.Branch, &r.Origin.Session, &r.Origin.Subagent)
	r.Options = mapped(r.Options, m.Text)
	r.Answers = maskAnswers(m, r.Answers, r.Fields)
	r.Fields = mapped(r.Fields, func(f Field) Field {
		MaskTexts(m, &f.Name, &f.Label)
		f.Options = mapped(f.Options, m.Text)
		return f
	})
	MaskTexts(m, &r.Note, &r.Answer)
}

func maskToolUse(use *ToolUse, m *secrets.Masker) {
	use.Input = MaskJSON(m, use.Input)
	MaskTexts(m, &use.Name, &use.Cwd, &use.Project)
	use.Paths = mapped(use.Paths, m.Text)
	use.Links = mapped(use.Links, func(l Link) Link { return Link{Path: m.Text(l.Path), Target: m.Text(l.Target)} })
}

// MaskParts masks the parts of a call as m has masked them in its input.
func MaskParts(m *secrets.Masker, maskedInput []byte, parts []ReviewPart) []ReviewPart {
	var command string
	if value, err := edit.Get(maskedInput, "command"); err == nil {
		command = value.Text()
	}
	excerpt := m.Excerpts(command)
	return mapped(parts, func(p ReviewPart) ReviewPart {
		return ReviewPart{Why: m.Text(p.Why), Text: excerpt(p.Text)}
	})
}

// maskAnswers also masks an answer whose field's label says that it is a credential.
func maskAnswers(m *secrets.Masker, raw json.RawMessage, fields []Field) json.RawMessage {
	var answers map[string]json.RawMessage
	if json.Unmarshal(raw, &answers) != nil {
		return nil // there are none
	}
	for _, f := range fields {
		var text string
		if json.Unmarshal(answers[f.Name], &text) == nil {
			answers[f.Name], _ = json.Marshal(m.Entered(f.Label, text)) // a string always encodes
		}
	}
	raw, _ = json.Marshal(answers)
	return m.JSON(raw)
}

// MaskTexts masks each text in place.
func MaskTexts(m *secrets.Masker, texts ...*string) {
	for _, text := range texts {
		*text = m.Text(*text)
	}
}

// MaskJSON masks a value, and leaves nil as it is.
func MaskJSON(m *secrets.Masker, raw json.RawMessage) json.RawMessage {
	if raw == nil {
		return nil
	}
	return m.JSON(raw)
}

func mapped[T any](list []T, change func(T) T) (changed []T) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}
