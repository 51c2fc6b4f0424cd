package relay

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
	"github.com/handoff/handoff/relay/toolcall"
)

// errOutdated refuses an approval of something other than what would be done.
// An editor who sent their form twice must not think that their vote was lost.
func errOutdated(rec *record, in api.Input, by api.Actor) error {
	editors := cmp.Or(strings.Join(rec.Editors, ", "), "somebody")
	switch voted := slices.Contains(rec.Approvers, by.Name); {
	case voted && rec.approvesAsItStands(in, by):
		return api.Refuse(api.Conflict, "You have already approved this, as edited by %s. That answer was taken, and it stands.", editors)
	case voted:
		return api.Refuse(api.Conflict, "You have already approved this, as edited by %s, and that stands. %s", editors, notUsed)
	}
	return api.Refuse(api.Conflict, "This request was edited by %s, so your approval was not counted. Read it as it stands, and use its Approve button.", editors)
}

// approveEdited approves a locked request with the values of its Edit form. The
// votes for the earlier values are dropped.
func (t *tx) approveEdited(rec *record, form *api.Submission, by api.Actor) error {
	before, after, err := rec.readEdit(form, by)
	if err != nil {
		return err
	}
	if slices.Equal(before, after) {
		return t.vote(rec, by)
	}
	// A refusal must leave rec as it is stored, as it is shown to the person.
	next := *rec
	if err := next.setValues(after); err != nil {
		return err
	}
	if err := t.judgeEdit(&next); err != nil {
		return err
	}
	*rec = next
	if !rec.edited() {
		rec.Originals = before
	} else if slices.Equal(rec.Originals, after) {
		rec.Originals = nil
	}
	rec.Edits, rec.Approvers = rec.Edits+1, nil
	rec.addEditor(by.Shown())
	masked, err := t.seal(rec, "action", "tool_input", "tool_part", "originals")
	if err != nil {
		return err
	}
	err = t.ExecLater(`UPDATE requests SET action = ?, action_sha256 = ?, tool_input = ?, tool_why = ?, tool_part = ?, tool_grants = ?,
		edits = ?, editors = ?, originals = ?, has_sealed = ? WHERE id = ?`,
		masked.Action, rec.ActionSHA256, masked.ToolInput, rec.ToolWhy, masked.ToolPart, rec.ToolGrants, rec.Edits, rec.Editors, masked.Originals, rec.HasSealed, rec.ID)
	if err != nil {
		return err
	}
	if err := t.audit(requestEvent("request.edited", rec, by)); err != nil {
		return err
	}
	return t.vote(rec, by)
}

// readEdit returns the editable values, in JSON, as they are and as the form has them.
func (rec *record) readEdit(form *api.Submission, by api.Actor) (before, after models.List, err error) {
	if form == nil || len(form.Values) != len(rec.Editable) {
		return nil, nil, api.Invalid("That form does not fit this request, so nothing was changed. Open Edit again.")
	}
	var m secrets.Masker
	edited := rec.document()
	for i, shown := range rec.editable(&m) {
		value, err := edit.Get(rec.document(), rec.Editable[i])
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
func (rec *record) checkStillMasked(m *secrets.Masker, edited []byte, form *api.Submission) error {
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

// setValues holds the edited document to the limits of the agent's own.
func (rec *record) setValues(values []string) (err error) {
	document, most := rec.document(), api.MaxAction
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

// judgeEdit refuses an edit that the key's policy, as it is now, would deny or send to
// another route had the agent sent it.
// For a tool call it replaces what the policy said of the old input.
func (t *tx) judgeEdit(rec *record) (err error) {
	key := &agentKey{}
	if err := t.Where("name = ?", rec.KeyName).Take(&key.Key).Error; err != nil {
		return err
	}
	if key.Policy != "" {
		if key.policy, err = policy.Load([]byte(key.Policy)); err != nil {
			return err
		}
	}
	a := &Agent{r: t.r, key: key}
	if err := a.judgeOwnCall(rec); err != nil || rec.ToolName == "" {
		return err
	}
	rule := key.policy.Decide(toolcall.PolicyCall(*rec.toolUse()))
	passAsks := rec.ToolSource == string(api.SourcePermissionRequest)
	rec.ToolWhy, rec.ToolPart = toolcall.EncodeParts(rule.Concerns(passAsks, nil))
	rec.ToolGrants = nil
	if rule.Outcome == policy.Ask || rule.Outcome == policy.Pass && passAsks {
		return a.checkEditRoute(rec, rule)
	}
	return checkEditRule(rule) // nobody would have been asked, on any route
}

// judgeOwnCall judges the call of request_human or permission_prompt that made a
// request, if one did, with the edited document in it.
func (a *Agent) judgeOwnCall(rec *record) error {
	arguments, err := a.r.box.Open(rec.Arguments, rec.ID)
	if err != nil || arguments == "" {
		return err
	}
	if rec.ToolName != "" {
		prompt := api.PermissionPrompt{Input: rec.document()}
		if err := json.Unmarshal([]byte(arguments), &prompt); err != nil {
			return err
		}
		return checkEditRule(a.checkPolicy(toolPermissionPrompt, prompt).rule)
	}
	ask := api.Ask{Action: rec.document()}
	if err := json.Unmarshal([]byte(arguments), &ask); err != nil {
		return err
	}
	return a.checkEditRoute(rec, a.checkPolicy(toolRequestHuman, ask).rule)
}

// checkEditRoute is checkEditRule for an edit that people would have been asked about.
func (a *Agent) checkEditRoute(rec *record, rule policy.Decision) error {
	if route := a.routeFor(rule); rule.Outcome != policy.Deny && !rec.wentTo(route) {
		return api.Invalid("The agent's policy sends that edit to another route, %s, so nothing was changed. Deny the request, and say what to ask for.", route)
	}
	return checkEditRule(rule)
}

func checkEditRule(rule policy.Decision) error {
	if rule.Outcome != policy.Deny {
		return nil
	}
	return api.Invalid("%s", strings.TrimSpace("The agent's policy denies that edit, so nothing was changed. "+words.Shorten(rule.Reason, api.MaxName)))
}

// dropArguments forgets what only an edit needs, as it can hold URLs with tokens.
func (t *tx) dropArguments(rec *record) error {
	if len(rec.Editable) == 0 {
		return nil
	}
	return t.ExecLater("UPDATE requests SET arguments = NULL WHERE id = ?", rec.ID)
}
