package record

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/secrets"
)

// Document is what the editable paths lead into.
func (rec *Record) Document() []byte {
	if rec.ToolName != "" {
		return []byte(rec.ToolInput)
	}
	return []byte(rec.Action)
}

// Edited reports whether the document differs from the one that the agent sent.
func (rec *Record) Edited() bool { return len(rec.Originals) > 0 }

// editableValues needs the request's content. Its paths were checked when it was made,
// and an edit changes no key and no type.
func (rec *Record) editableValues(m *secrets.Masker) (list []api.Editable) {
	if len(rec.Editable) == 0 {
		return nil
	}
	m.Learn(rec.Task, rec.URL, rec.Context)
	now := rec.Document()
	was := edit.Undo(now, rec.Editable, rec.Originals)
	// The agent's own values are masked first, so that an edit does not renumber them.
	maskedWas := m.JSON(was)
	maskedNow := maskedWas
	if rec.Edited() {
		maskedNow = m.JSON(now)
	}
	for _, path := range rec.Editable {
		value, _ := edit.Get(now, path)
		e := api.Editable{Path: m.Text(path), Now: formText(m, value, maskedNow, path)}
		e.Number = value.IsNumber() && e.Now == value.Text()
		if original, _ := edit.Get(was, path); original != value {
			e.Was = new(formText(m, original, maskedWas, path))
		}
		list = append(list, e)
	}
	return list
}

// formText returns a value as it stands in the masked document, where its key and its
// neighbours may be what tells a credential.
func formText(m *secrets.Masker, value edit.Value, maskedDocument []byte, path string) string {
	masked, err := edit.Get(maskedDocument, m.Text(path))
	if err != nil { // one of the path's keys is masked, and in another way than the path
		return edit.LineFeeds(m.Text(value.Text()))
	}
	return edit.LineFeeds(masked.Text())
}

// AddEditor records a person once, however often they edit.
func (rec *Record) AddEditor(name string) {
	if !slices.Contains(rec.Editors, name) {
		rec.Editors = append(rec.Editors, name)
	}
}

// ReadEdit returns the editable values, in JSON, as they are and as the form has them.
func (rec *Record) ReadEdit(form *api.Submission, by api.Actor) (before, after models.List, err error) {
	if form == nil || len(form.Values) != len(rec.Editable) {
		return nil, nil, api.Invalid("That form does not fit this request, so nothing was changed. Open Edit again.")
	}
	var m secrets.Masker
	edited := rec.Document()
	for i, shown := range rec.editableValues(&m) {
		value, err := edit.Get(rec.Document(), rec.Editable[i])
		if err != nil {
			return nil, nil, err
		}
		field := edit.Field{Value: value, Masked: shown.Now, Restore: m.Restore, Trims: by.Via != api.ViaLink}
		entered, problem := field.Read(strings.Join(form.Values[i], "\n"))
		if problem != "" {
			return nil, nil, &api.Error{Code: api.InvalidArgument, Message: problem, Field: i + 1}
		}
		if edited, err = edit.Set(edited, rec.Editable[i], entered); err != nil {
			return nil, nil, err
		}
		before, after = append(before, string(value)), append(after, string(entered))
	}
	if !slices.Equal(before, after) {
		err = rec.checkStillMasked(&m, edited, form)
	}
	return before, after, err
}

// checkStillMasked refuses an edit that moves a mask to where its credential would be
// shown, or joins other text to it.
func (rec *Record) checkStillMasked(m *secrets.Masker, edited []byte, form *api.Submission) error {
	masked := m.JSON(edited)
	for i, path := range rec.Editable {
		value, _ := edit.Get(edited, path)
		entered, shown := strings.Join(form.Values[i], "\n"), formText(m, value, masked, path)
		for _, mask := range secrets.Masks(entered) {
			if strings.Count(shown, mask) < strings.Count(entered, mask) {
				return &api.Error{Code: api.InvalidArgument, Field: i + 1, Message: "That would show or change the credential behind " + mask +
					", so nothing was changed. Leave the mask where it was, or take it out."}
			}
		}
	}
	return nil
}

// SetValues holds the edited document to the limits of the agent's own.
func (rec *Record) SetValues(values []string) (err error) {
	document, most := rec.Document(), api.MaxAction
	if rec.ToolName != "" {
		most = api.MaxToolInput
	}
	for i, path := range rec.Editable {
		if document, err = edit.Set(document, path, edit.Value(values[i])); err != nil {
			return err
		}
		if rec.ToolName != "" {
			continue
		}
		if rec.ActionSHA256, err = receipt.HashAction(document); err != nil {
			return &api.Error{Code: api.InvalidArgument, Message: "That number is too large to be signed exactly, so nothing was changed.", Field: i + 1}
		}
	}
	if len(document) > most {
		return api.Invalid("That makes the request larger than %d KiB, so nothing was changed. Shorten it.", most>>10)
	}
	if rec.ToolName != "" {
		rec.ToolInput = string(document)
	} else {
		rec.Action = string(document)
	}
	return nil
}
