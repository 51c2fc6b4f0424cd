package relay

import (
	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy/coding"
	"github.com/handoff/handoff/relay/toolcall"
)

// recordReview stores what the prompt says and offers. The policy may change while
// the request is open, and a person grants what they were shown.
func (c *toolCall) recordReview(request *models.Request) {
	granted := func(needs []coding.Need) bool { return covering(c.grants, toolcall.NameNeeds(needs)) != nil }
	request.ToolWhy, request.ToolPart = toolcall.EncodeParts(c.rule.Concerns(c.Source == api.SourcePermissionRequest, granted))
	request.ToolGrants, request.ToolNeeds, request.ToolAnyCode = toolcall.Offer(c.rule)
}

// review is zero unless the request asks permission to call a tool.
func (rec *record) review() api.Review {
	if rec.ToolName == "" {
		return api.Review{}
	}
	stored := toolcall.DecodeParts(rec.ToolWhy, rec.ToolPart)
	review := api.Review{Parts: stored.Parts, MoreParts: stored.More, Needs: rec.ToolNeeds, AnyCode: rec.ToolAnyCode}
	for _, action := range rec.ToolGrants {
		review.Grants = append(review.Grants, api.Action(action))
	}
	return review
}
