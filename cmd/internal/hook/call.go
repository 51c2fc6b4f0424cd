package hook

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/handoff/handoff/relay"
)

// decide gets the verdict on a tool call.
func (h Hook) decide(ctx context.Context, dialect Dialect, e Event) (reply, error) {
	c, err := h.Connect()
	if err != nil {
		return reply{}, err
	}
	call := relay.ToolCall{Source: relay.SourcePreToolUse, ToolName: e.Tool, Input: e.Input, Cwd: e.Cwd, AcceptsEdits: true}
	if e.Kind == Permission {
		call.Source = relay.SourcePermissionRequest
	}
	if call.Project, err = filepath.Abs(os.Getenv("CLAUDE_PROJECT_DIR")); err != nil {
		return reply{}, fmt.Errorf("cannot tell the project's folder (%w); set CLAUDE_PROJECT_DIR", err)
	}
	verdict, err := c.Permit(ctx, call, h.TTL, nil)
	if err != nil {
		return reply{}, err
	}
	stdout, exitCode := dialect.Answer(e, verdict)
	return reply{stdout, exitCode, verdict.Reason}, nil
}
