package relay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/policy/coding"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// A person has to read all that they grant, so a call with more or longer needs
// than this is not offered a grant for similar calls.
const (
	maxNeeds    = 12
	maxNeedSize = 200 // bytes
)

// Needs are shown, stored and compared in these words, so they never change.
const (
	needCommand = "run "
	needFolder  = "read under "
	needTool    = "use "
)

// nameNeeds puts needs into words, one line each. It returns nil if one of them
// cannot be, or holds a credential, so that no grant for similar calls covers the call.
func nameNeeds(needs []coding.Need) []string {
	var names []string
	for _, need := range needs {
		if len(need.Name) > maxNeedSize || need.Name != secrets.Text(words.Clean(need.Name)) || strings.ContainsFunc(need.Name, unicode.IsControl) {
			return nil
		}
		verb := needCommand
		switch need.Kind {
		case coding.NeedFolder:
			verb = needFolder
		case coding.NeedTool:
			verb = needTool
		}
		if !slices.Contains(names, verb+need.Name) {
			names = append(names, verb+need.Name)
		}
	}
	return names
}

// grantsNeed reports whether need is among those granted. A folder includes the
// folders in it.
func grantsNeed(granted []string, need string) bool {
	return slices.ContainsFunc(granted, func(g string) bool {
		return g == need || strings.HasPrefix(g, needFolder) && strings.HasPrefix(need, g+"/")
	})
}

// maxReviewParts is far more than a prompt has room for. The page shows them all.
const maxReviewParts = 200

// storedParts is what the column tool_part holds, after partsMark. Without the mark it
// holds the text of one part, as format 2 wrote it, whose reason is in tool_why.
type storedParts struct {
	Parts []api.ReviewPart `json:"parts"`
	More  int              `json:"more,omitempty"`
}

// partsMark is JSON's record separator (RFC 7464).
const partsMark = "\x1e"

// recordParts stores the parts that need a person, and in tool_why their reasons, by
// which the operator's pages group requests. A part stays whole, as half of a
// credential could not be masked.
func recordParts(request *models.Request, concerns []policy.Concern) {
	kept := concerns[:min(len(concerns), maxReviewParts)]
	stored := storedParts{More: len(concerns) - len(kept)}
	var reasons []string
	for _, concern := range kept {
		stored.Parts = append(stored.Parts, api.ReviewPart{Why: words.Shorten(words.Clean(concern.Why), api.MaxText), Text: words.Clean(concern.Part)})
		if why := secrets.Text(words.Clean(concern.Why)); !slices.Contains(reasons, why) {
			reasons = append(reasons, why)
		}
	}
	request.ToolWhy, request.ToolPart = words.Shorten(strings.Join(reasons, "; "), api.MaxText), partsMark+encodeStored(stored)
}

func (rec *record) storedParts() storedParts {
	if list, ok := strings.CutPrefix(rec.ToolPart, partsMark); ok {
		return decodeStored[storedParts](list)
	}
	if rec.ToolWhy == "" { // format 1 stored no reason
		return storedParts{}
	}
	return storedParts{Parts: []api.ReviewPart{{Why: rec.ToolWhy, Text: rec.ToolPart}}}
}

// recordReview stores what the prompt says and offers. The policy may change while
// the request is open, and a person grants what they were shown.
func (c *toolCall) recordReview(request *models.Request) {
	granted := func(needs []coding.Need) bool { return covering(c.grants, nameNeeds(needs)) != nil }
	recordParts(request, c.rule.Concerns(c.Source == api.SourcePermissionRequest, granted))
	if c.rule.Grants == policy.GrantsNone {
		return
	}
	request.ToolGrants = models.List{string(api.ActionGrantSame)}
	switch needs := nameNeeds(c.rule.Needs); {
	case c.rule.Grants == policy.GrantsTool:
		request.ToolGrants = append(request.ToolGrants, string(api.ActionGrantTool))
	case c.rule.Grants == policy.GrantsSimilar && len(needs) > 0 && len(needs) <= maxNeeds:
		request.ToolGrants = append(request.ToolGrants, string(api.ActionGrantSimilar))
		request.ToolNeeds = needs
		request.ToolAnyCode = slices.ContainsFunc(c.rule.Needs, func(need coding.Need) bool { return need.AnyCode })
	}
}

// review is zero unless the request asks permission to call a tool.
func (rec *record) review() api.Review {
	if rec.ToolName == "" {
		return api.Review{}
	}
	stored := rec.storedParts()
	review := api.Review{Parts: stored.Parts, MoreParts: stored.More, Needs: rec.ToolNeeds, AnyCode: rec.ToolAnyCode}
	for _, action := range rec.ToolGrants {
		review.Grants = append(review.Grants, api.Action(action))
	}
	return review
}
