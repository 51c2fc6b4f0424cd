package relay

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/claudecode"
)

// toolScope is what every call of a tool has in common.
func toolScope(tool string) string { return hash(strconv.Quote(tool)) }

// sameScope is what a call has in common with its repeats. A Bash call is its
// command, as the model words the description anew each time.
func sameScope(use ToolUse) (string, error) {
	input := use.Input
	var fields map[string]json.RawMessage // a struct would match "Command" too
	if use.Name == claudecode.Bash && json.Unmarshal(input, &fields) == nil && fields["command"] != nil {
		input = fields["command"]
	}
	inputHash, err := hashJSON(input)
	return hash(strconv.Quote(use.Name) + strconv.Quote(use.Cwd) + inputHash), err
}

func (t *tx) giveGrant(rec *record, wholeTool bool, by actor) (err error) {
	rec.grant = &models.Grant{
		RequestID: rec.ID,
		KeyName:   rec.KeyName,
		Scope:     toolScope(rec.ToolName),
		WholeTool: wholeTool,
		Person:    by.name,
		Via:       by.via,
		EndsAt:    t.now.Add(GrantToolFor),
	}
	if !wholeTool {
		rec.grant.EndsAt = t.now.Add(GrantSameFor)
		if rec.grant.Scope, err = sameScope(*rec.toolUse()); err != nil {
			return err
		}
	}
	if err := t.Create(rec.grant).Error; err != nil {
		return err
	}
	return t.audit(requestEvent("grant.given", rec, by))
}

// useGrant allows a call that a grant covers, and otherwise returns no verdict.
// A grant counts only while its giver's one approval would, and not where a rule
// that could not be evaluated might have denied.
func (c *toolCall) useGrant(t *tx) (Verdict, error) {
	if c.rule.Unsure || c.asksQuestions() || c.watchOnly() || c.r.cfg.Routes[c.key.Route].Approvals > 1 {
		return Verdict{}, nil
	}
	same, err := sameScope(ToolUse{Name: c.ToolName, Input: c.Input, Cwd: c.Cwd})
	if err != nil {
		return Verdict{}, err
	}
	var grants []models.Grant
	err = t.Where("key_name = ? AND ends_at > ? AND scope IN (?, ?)", c.key.Name, t.now, same, toolScope(c.ToolName)).
		Where("EXISTS (SELECT 1 FROM requests WHERE requests.id = grants.request_id AND " + notStopped + ")").Find(&grants).Error
	for _, g := range grants {
		if c.r.mayAnswer(g.Person, c.r.escalationChain(c.key.Route)) {
			event := keyEvent("grant.used", c.key.Name, actor{g.Person, g.Via})
			event.RequestID, event.Status, event.Rule = g.RequestID, string(StatusApproved), c.rule.Pattern
			return Verdict{Decision: DecisionAllow, Reason: "Allowed by " + g.Person + " until " + g.EndsAt.UTC().Format("15:04 MST") + "."}, t.audit(event)
		}
	}
	return Verdict{}, err
}

// revokeGrant ends the grant of a locked request.
func (t *tx) revokeGrant(rec *record, by actor) error {
	if rec.grant == nil || rec.grant.EndsAt <= t.now {
		return refuse(Conflict, "This allowance has already ended.")
	}
	rec.grant.EndsAt, rec.grant.RevokedBy = t.now, by.name
	if err := t.Select("ends_at", "revoked_by").Updates(rec.grant).Error; err != nil {
		return err
	}
	if err := t.audit(requestEvent("grant.revoked", rec, by)); err != nil {
		return err
	}
	return t.publish(rec)
}

// endGrants ends the grants of some requests, if they have not ended already.
func (t *tx) endGrants(requestIDs []string) error {
	for _, id := range slices.Sorted(slices.Values(requestIDs)) {
		rec, err := t.lockState(id)
		if err == nil {
			err = t.revokeGrant(rec, actor{})
		}
		if err != nil && codeOf(err) != Conflict {
			return err
		}
	}
	return nil
}
