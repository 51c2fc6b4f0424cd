package relay

import (
	"slices"
	"strings"
	"unicode"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/policy"
	"github.com/handoff/handoff/relay/internal/policy/coding"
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
// cannot be, so that no grant for similar calls covers the call.
func nameNeeds(needs []coding.Need) []string {
	var names []string
	for _, need := range needs {
		if len(need.Name) > maxNeedSize || need.Name != cleanText(need.Name) || strings.ContainsFunc(need.Name, unicode.IsControl) {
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

// recordReview stores what the prompt says and offers. The policy may change while
// the request is open, and a person grants what they were shown.
func (c *toolCall) recordReview(request *models.Request) {
	why, part := c.rule.Lead(func(needs []coding.Need) bool { return covering(c.grants, nameNeeds(needs)) != nil })
	request.ToolWhy, request.ToolPart = shorten(MaskText(cleanText(why)), MaxText), cleanText(part)
	if c.rule.Grants == policy.GrantsNone {
		return
	}
	request.ToolGrants = models.List{string(ActionGrantSame)}
	switch needs := nameNeeds(c.rule.Needs); {
	case c.rule.Grants == policy.GrantsTool:
		request.ToolGrants = append(request.ToolGrants, string(ActionGrantTool))
	case c.rule.Grants == policy.GrantsSimilar && len(needs) > 0 && len(needs) <= maxNeeds:
		request.ToolGrants = append(request.ToolGrants, string(ActionGrantSimilar))
		request.ToolNeeds = needs
		request.ToolAnyCode = slices.ContainsFunc(c.rule.Needs, func(need coding.Need) bool { return need.AnyCode })
	}
}

// review is zero unless the request asks permission to call a tool.
func (rec *record) review() Review {
	if rec.ToolName == "" {
		return Review{}
	}
	review := Review{Why: rec.ToolWhy, Part: rec.ToolPart, Needs: rec.ToolNeeds, AnyCode: rec.ToolAnyCode}
	for _, action := range rec.ToolGrants {
		review.Grants = append(review.Grants, Action(action))
	}
	return review
}
