package relay

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// Every grant has a scope, which a later call must share. A grant for similar calls
// also lists needs, and then covers only those. Stored grants hold these hashes,
// so they never change.

// maxCoveredInput is how many characters of its input describe a grant for the same call.
const maxCoveredInput = 200

func (t *tx) giveGrant(rec *record, action api.Action, by api.Actor) (err error) {
	use := rec.toolUse()
	g := &models.Grant{RequestID: rec.ID, KeyName: rec.KeyName, Person: by.Name, Via: by.Via}
	switch action {
	case api.ActionGrantTool:
		g.Scope, g.WholeTool, g.EndsAt = toolScope(*use), true, t.now.Add(api.GrantToolFor)
		g.Covers = "any " + use.Name + " call"
	case api.ActionGrantSimilar:
		g.Scope, g.Needs, g.EndsAt = projectScope(*use), strings.Join(rec.ToolNeeds, "\n"), t.now.Add(api.GrantSimilarFor)
		g.Covers = "similar " + use.Name + " calls" + inFolder(use.ProjectFolder()) + ": " + strings.Join(rec.ToolNeeds, "; ")
	default:
		if g.Scope, err = sameScope(*use); err != nil {
			return err
		}
		if rec.HasSealed {
			g.Scope = t.r.keyed(g.Scope)
		}
		g.EndsAt = t.now.Add(api.GrantSameFor)
		// Formatting undoes needless escapes, such as \u0026 for &.
		input := jsontext.Value(slices.Clone(use.Input))
		if err := input.Format(); err != nil {
			return err
		}
		use.Input = json.RawMessage(input)
		g.Covers = "the same " + use.Name + " call" + inFolder(use.Cwd) + ": " + words.Shorten(summaryOf(*use), maxCoveredInput)
	}
	g.Covers = secrets.Text(g.Covers)
	if err := t.Create(g).Error; err != nil {
		return err
	}
	rec.grant = g
	return t.audit(requestEvent("grant.given", rec, by))
}

func inFolder(folder string) string {
	if folder == "" {
		return ""
	}
	return " in " + folder
}

// liveGrants selects the grants that have not ended, and whose key has not been stopped
// since. Add a condition on key_name, with which their index starts.
func liveGrants(db *gorm.DB, now models.Time) *gorm.DB {
	return db.Model(&models.Grant{}).
		Where("ends_at > ? AND EXISTS (SELECT 1 FROM requests WHERE requests.id = grants.request_id AND "+notStopped+")", now)
}

// grantScopes returns the scopes of the grants that the policy, as it is at the
// time of the call, lets cover it.
func (c *toolCall) grantScopes(team *team) ([]string, error) {
	if c.rule.Grants == policy.GrantsNone || c.AsksQuestions() || c.watchOnly() || team.Routes[c.routeFor(c.rule)].Approvals > 1 {
		return nil, nil
	}
	use := c.Use()
	same, err := sameScope(use)
	scopes := []string{same, c.r.keyed(same)}
	switch c.rule.Grants {
	case policy.GrantsTool:
		return append(scopes, toolScope(use)), err
	case policy.GrantsSimilar: // a grant for the tool can predate the preset, or format 2
		return append(scopes, toolScope(use), projectScope(use)), err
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
	err = liveGrants(t.DB, t.now).Where("key_name = ? AND scope IN ?", c.key.Name, scopes).
		Order("ends_at DESC, request_id").Find(&live).Error
	if err == nil {
		live, err = t.givenOn(c.routeFor(c.rule), live)
	}
	if err != nil {
		return api.Verdict{}, err
	}
	routes := t.team.escalationChain(c.routeFor(c.rule))
	c.grants = slices.DeleteFunc(live, func(g models.Grant) bool {
		return !t.team.mayAnswer(g.Person, routes) || t.team.goesBy(g.Person, c.RequestedBy)
	})
	used := covering(c.grants, nameNeeds(c.rule.Needs))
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
		onRoute[request.ID] = (&record{Request: request}).wentTo(route)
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
		has := func(g models.Grant) bool { return grantsNeed(strings.Split(g.Needs, "\n"), need) }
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
func (t *tx) revokeGrant(rec *record, by api.Actor) error {
	if rec.grant == nil || rec.grant.EndsAt <= t.now {
		return api.Refuse(api.Conflict, "This allowance has already ended.")
	}
	rec.grant.EndsAt, rec.grant.RevokedBy = t.now, by.Name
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
			err = t.revokeGrant(rec, api.Actor{})
		}
		if err != nil && api.CodeOf(err) != api.Conflict {
			return err
		}
	}
	return nil
}

// toolScope is what every call of a tool has in common.
func toolScope(use api.ToolUse) string { return api.Hash(strconv.Quote(use.Name)) }

func inputHash(use api.ToolUse) (string, error) {
	return api.HashJSON(policy.SameInput(use.Name, use.Input))
}

// sameScope is what a call has in common with its repeats. A link that leads elsewhere
// makes it another call.
func sameScope(use api.ToolUse) (string, error) {
	inputHash, err := inputHash(use)
	return api.Hash(strconv.Quote(use.Name) + strconv.Quote(use.Cwd) + inputHash + factsOf(use)), err
}

// projectScope is what every call in one project has in common.
func projectScope(use api.ToolUse) string { return api.Hash("project " + use.ProjectFolder()) }
