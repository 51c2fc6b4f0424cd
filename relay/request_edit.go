package relay

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/edit"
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
		if value, _ := edit.Get(rec.Document(), path); string(value) != rec.Originals[i] {
			changes = append(changes, path+" is now "+string(value))
		}
	}
	approval.Edited, approval.UpdatedInput = true, rec.Document()
	approval.Reason += " Note that " + strings.Join(rec.Editors, ", ") + " edited the call, and it runs as edited: " + strings.Join(changes, "; ") + "."
	return approval, nil
}
