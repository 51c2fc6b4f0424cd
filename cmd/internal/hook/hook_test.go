package hook

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
)

func TestAPanicDeniesTheCall(t *testing.T) {
	const reason = `"handoff got no consent for this call: the hook crashed: out of cheese"`
	for name, want := range map[string]string{
		PreToolUse:        `"permissionDecision":"deny","permissionDecisionReason":` + reason,
		PermissionRequest: `"decision":{"behavior":"deny","message":` + reason + `}`,
	} {
		var stdout strings.Builder
		stdin := strings.NewReader(`{"hook_event_name":"` + name + `","tool_name":"Bash","tool_input":{}}`)
		err := Run(t.Context(), stdin, &stdout, time.Minute, func(context.Context, relay.ToolCall) (relay.Verdict, error) {
			panic("out of cheese")
		})
		if err == nil || stdout.String() != `{"hookSpecificOutput":{"hookEventName":"`+name+`",`+want+"}}\n" {
			t.Errorf("%s: printed %s and returned %v", name, &stdout, err)
		}
	}
}
