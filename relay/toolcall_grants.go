package relay

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/internal/team"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/toolcall"
)

func (t *tx) giveGrant(rec *record.Record, action api.Action, by api.Actor) error {
	terms, err := toolcall.TermsOf(*rec.ToolUse(), action, rec.ToolNeeds)
	if err != nil {
		return err
	}
	if rec.HasSealed && action == api.ActionGrantSame {
		terms.Scope = sealed.Keyed(t.r.box, terms.Scope)
	}
	g := &models.Grant{
		RequestID: rec.ID, KeyName: rec.KeyName, Person: by.Name, Via: by.Via, WholeTool: action == api.ActionGrantTool,
		Scope: terms.Scope, Needs: terms.Needs, Covers: terms.Covers, EndsAt: t.now.Add(terms.Lasts),
	}
	if err := t.Create(g).Error; err != nil {
		return err
	}
	rec.Grant = g
	return t.audit(requestEvent("grant.given", rec, by))
}

// grantScopes returns the scopes of the grants that the policy, as it is at the
// time of the call, lets cover it.
func (c *toolCall) grantScopes(team *team.Team) ([]string, error) {
	if c.rule.Grants == policy.GrantsNone || c.AsksQuestions() || c.watchOnly() || team.Routes[c.routeFor(c.rule)].Approvals > 1 {
		return nil, nil
	}
	use := c.Use()
	same, err := toolcall.SameScope(use)
	scopes := []string{same, sealed.Keyed(c.r.box, same)}
	switch c.rule.Grants {
	case policy.GrantsTool:
		return append(scopes, toolcall.ToolScope(use)), err
	case policy.GrantsSimilar: // a grant for the tool can predate the preset, or format 2
		return append(scopes, toolcall.ToolScope(use), toolcall.ProjectScope(use)), err
	default:
		return scopes, err
	}
}

// useGrant allows a call that grants cover, and otherwise returns no verdict.
// A grant counts only while its giver's one approval would.
func (c *toolCall) useGrant(t *tx) (api.Verdict, error) {
	scopes, err := c.grantScopes(t.team)
	if err != nil || scopes == nil {
		return api.Verdict{}, err
	}
	var live []models.Grant
	err = record.LiveGrants(t.DB, t.now).Where("key_name = ? AND scope IN ?", c.key.Name, scopes).
		Order("ends_at DESC, request_id").Find(&live).Error
	if err == nil {
		live, err = t.givenOn(c.routeFor(c.rule), live)
	}
	if err != nil {
		return api.Verdict{}, err
	}
	routes := t.team.EscalationChain(c.routeFor(c.rule))
	c.grants = slices.DeleteFunc(live, func(g models.Grant) bool {
		return !t.team.MayAnswer(g.Person, routes) || t.team.GoesBy(g.Person, c.RequestedBy)
	})
	used := covering(c.grants, toolcall.NameNeeds(c.rule.Needs))
	if used == nil {
		return api.Verdict{}, nil
	}
	var people []string
	var events []models.AuditEvent
	until := used[0].EndsAt
	for _, g := range used {
		event := keyEvent("grant.used", c.key.Name, api.Actor{Name: g.Person, Via: g.Via})
		event.RequestID, event.Status, event.Rule = g.RequestID, string(api.StatusApproved), c.rule.Pattern
		events = append(events, event)
		if !slices.Contains(people, g.Person) {
			people = append(people, g.Person)
		}
		until = min(until, g.EndsAt)
	}
	return api.Verdict{Decision: api.DecisionAllow, Approved: true, Reason: "Allowed by " + strings.Join(people, ", ") + " until " + until.UTC().Format("15:04 MST") + "."},
		c.auditUnasked(t, events...)
}

// givenOn keeps the grants that answered a request on that route. Somebody who is on
// two routes has consented only for the one on which they were asked.
func (t *tx) givenOn(route string, grants []models.Grant) ([]models.Grant, error) {
	if len(grants) == 0 {
		return nil, nil
	}
	ids := make([]string, len(grants))
	for i, g := range grants {
		ids[i] = g.RequestID
	}
	var requests []models.Request
	if err := t.Select("id", "routes").Where("id IN ?", ids).Find(&requests).Error; err != nil {
		return nil, err
	}
	onRoute := map[string]bool{}
	for _, request := range requests {
		onRoute[request.ID] = (&record.Record{Request: request}).WentTo(route)
	}
	return slices.DeleteFunc(grants, func(g models.Grant) bool { return !onRoute[g.RequestID] }), nil
}

// covering picks the grants that together cover a call with those needs, from grants
// whose scope it shares. It returns nil if they fall short.
func covering(grants []models.Grant, needs []string) []models.Grant {
	if i := slices.IndexFunc(grants, func(g models.Grant) bool { return g.Needs == "" }); i >= 0 {
		return grants[i : i+1]
	}
	var used []models.Grant
	for _, need := range needs {
		has := func(g models.Grant) bool { return toolcall.GrantsNeed(strings.Split(g.Needs, "\n"), need) }
		if slices.ContainsFunc(used, has) {
			continue
		}
		i := slices.IndexFunc(grants, has)
		if i < 0 {
			return nil
		}
		used = append(used, grants[i])
	}
	return used
}

// revokeGrant ends the grant of a locked request.
func (t *tx) revokeGrant(rec *record.Record, by api.Actor) error {
	if rec.Grant == nil || rec.Grant.EndsAt <= t.now {
		return api.Refuse(api.Conflict, "This allowance has already ended.")
	}
	rec.Grant.EndsAt, rec.Grant.RevokedBy = t.now, by.Name
	if err := t.Select("ends_at", "revoked_by").Updates(rec.Grant).Error; err != nil {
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
			err = t.revokeGrant(rec, api.Actor{})
		}
		if err != nil && api.CodeOf(err) != api.Conflict {
			return err
		}
	}
	return nil
}
