package relay

import (
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/toolcall"
)

// Use is nil unless the request asks permission to call a tool.
func (rec *record) toolUse() *api.ToolUse {
	if rec.ToolName == "" {
		return nil
	}
	facts := toolcall.Decode[toolcall.Files](rec.ToolFacts)
	return &api.ToolUse{
		Name: rec.ToolName, Input: api.RawJSON(rec.ToolInput), Cwd: rec.ToolCwd, Project: rec.ToolProject,
		Paths: facts.Paths, Links: facts.Links, Replaces: facts.Replaces,
	}
}
