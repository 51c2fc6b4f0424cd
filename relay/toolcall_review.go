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
