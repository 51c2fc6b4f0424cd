package relay

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// checkEditable keeps the call's other arguments, as the policy's rules may read
// any of them when an edit is judged.
func (a *Agent) checkEditable(d *draft, ask api.Ask) error {
	switch {
	case len(ask.Editable) == 0:
		return nil
	case !ask.Kind.TakesApproval():
		return api.Invalid("editable is only for kind approval")
	case d.Action == "":
		return api.Invalid("editable needs an action: its paths lead into that")
	}
	for _, path := range ask.Editable {
		if _, err := edit.Editable([]byte(d.Action), path); err != nil {
			return api.Invalid("editable has %q, which in action %v", path, err)
		}
	}
	d.Editable = ask.Editable
	ask.Action, ask.Screenshot = nil, words.Shorten(ask.Screenshot, api.MaxName)
	arguments, err := json.Marshal(ask)
	d.Arguments = a.r.box.Seal(string(arguments), d.ID)
	return err
}

// offerEdit passes over the paths that this call lacks, or that no form could hold.
func (c *toolCall) offerEdit(d *draft) error {
	if !c.AcceptsEdits {
		return nil
	}
	for _, path := range c.key.policy.Editable(c.ToolName) {
		if _, err := edit.Editable(c.Input, path); err == nil && len(d.Editable) < edit.MaxPaths {
			d.Editable = append(d.Editable, path)
		}
	}
	if c.outer == nil || d.Editable == nil {
		return nil
	}
	arguments, err := json.Marshal(api.PermissionPrompt{ToolName: c.ToolName})
	d.Arguments = c.r.box.Seal(string(arguments), d.ID)
	return err
}

// document is what the editable paths lead into.
func (rec *record) document() []byte {
	if rec.ToolName != "" {
		return []byte(rec.ToolInput)
	}
	return []byte(rec.Action)
}

// edited reports whether the document differs from the one that the agent sent.
func (rec *record) edited() bool { return len(rec.Originals) > 0 }

// editable needs the request's content. Its paths were checked when it was made,
// and an edit changes no key and no type.
func (rec *record) editable(m *secrets.Masker) (list []api.Editable) {
	if len(rec.Editable) == 0 {
		return nil
	}
	now := rec.document()
	was := now
	for i, original := range rec.Originals {
		was, _ = edit.Set(was, rec.Editable[i], edit.Value(original))
	}
	// The agent's own values are masked first, so that an edit does not renumber them.
	maskedWas := m.JSON(was)
	maskedNow := maskedWas
	if rec.edited() {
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

// editedVerdict turns the approval of an edited call into the verdict that carries it.
func (c *toolCall) editedVerdict(ctx context.Context, id string, approval api.Verdict) (api.Verdict, error) {
	if !c.AcceptsEdits {
		return denied("A person approved this call only as they edited it: send it again with accepts_edits."), nil
	}
	rec, err := c.r.current(ctx, id)
	if err != nil {
		return api.Verdict{}, err
	}
	var changes []string
	for i, path := range rec.Editable {
		if value, _ := edit.Get(rec.document(), path); string(value) != rec.Originals[i] {
			changes = append(changes, path+" is now "+string(value))
		}
	}
	approval.Edited, approval.UpdatedInput = true, rec.document()
	approval.Reason += " Note that " + strings.Join(rec.Editors, ", ") + " edited the call, and it runs as edited: " + strings.Join(changes, "; ") + "."
	return approval, nil
}

// addEditor records a person once, however often they edit.
func (rec *record) addEditor(name string) {
	if !slices.Contains(rec.Editors, name) {
		rec.Editors = append(rec.Editors, name)
	}
}
