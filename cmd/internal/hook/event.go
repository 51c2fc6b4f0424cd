package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/handoff/handoff/cmd/internal/input"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/claudecode"
)

// An event is what Claude Code writes to a hook. The input stays raw, so
// that its numbers keep every digit.
type event struct {
	Name  string          `json:"hook_event_name"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Cwd   string          `json:"cwd"`

	// Cursor, which runs Claude Code's hooks, gives these in place of a cwd.
	Roots []string `json:"workspace_roots"`
	// Other agents name a call in these. They only mark an unknown event as one to deny.
	Command   json.RawMessage `json:"command"`
	OtherTool json.RawMessage `json:"toolName"`
}

// An output has the flat fields for PreToolUse, or Decision for PermissionRequest.
type output struct {
	Event        string          `json:"hookEventName"`
	Permission   relay.Decision  `json:"permissionDecision,omitempty"`
	Reason       string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
	Context      string          `json:"additionalContext,omitempty"`
	Decision     decision        `json:"decision,omitzero"`
}

type decision struct {
	Behavior     relay.Decision  `json:"behavior"`
	Message      string          `json:"message,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
}

func (e *event) read(ctx context.Context, stdin io.Reader, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errors.New("it did not end"))
	defer cancel()
	content, err := input.Read(ctx, stdin)
	if err == nil {
		content, err = input.UTF8(content)
	}
	if err == nil {
		err = json.Unmarshal(content, e)
	}
	e.Name = canonical(e.Name)
	// A field of the wrong type leaves the name read, and a notice needs no more.
	if err != nil && !isNotice(e.Name) {
		return fmt.Errorf("cannot read Claude Code's event on standard input: %w", err)
	}
	return nil
}

// asksNothing reports whether an event that was read can pass with no decision.
// One of an unknown kind cannot if it names a call, which might then run.
func (e *event) asksNothing() bool {
	if e.Name == "" || e.Name == PreToolUse || e.Name == PermissionRequest {
		return false
	}
	return isNotice(e.Name) || e.Tool == "" && e.Input == nil && e.Command == nil && e.OtherTool == nil
}

func (e *event) toolCall() (relay.ToolCall, error) {
	call := relay.ToolCall{ToolName: e.Tool, Input: e.Input, Cwd: e.Cwd, AcceptsEdits: true}
	if call.Cwd == "" && len(e.Roots) == 1 { // of several, any could be the one
		call.Cwd = e.Roots[0]
	}
	if call.ToolName == "Shell" { // Cursor's name, which a policy's rules for Bash would miss
		call.ToolName = claudecode.Bash
	}
	switch e.Name {
	case PreToolUse:
		call.Source = relay.SourcePreToolUse
	case PermissionRequest:
		call.Source = relay.SourcePermissionRequest
	default:
		return call, fmt.Errorf("hook_event_name is %.40q; install this hook only for %s and %s", e.Name, PreToolUse, PermissionRequest)
	}
	return call, nil
}

// answer prints an allow or a deny.
func (e *event) answer(stdout io.Writer, verdict relay.Verdict) error {
	answer := decision{Behavior: verdict.Decision}
	switch {
	case verdict.Decision != relay.DecisionAllow:
		answer.Message = verdict.Reason
	case e.Tool == claudecode.ExitPlanMode && !verdict.Edited:
		answer.UpdatedInput = e.Input // without it, Claude Code shows its own dialog all the same
	default:
		answer.UpdatedInput = verdict.UpdatedInput
	}
	out := output{Event: e.Name, Decision: answer}
	if e.Name == PreToolUse {
		out = output{Event: e.Name, Permission: verdict.Decision, Reason: verdict.Reason, UpdatedInput: answer.UpdatedInput}
		if verdict.Edited { // the model is shown neither the new input nor the reason for an allow
			out.Context = verdict.Reason
		}
	}
	return json.NewEncoder(stdout).Encode(struct {
		Output output `json:"hookSpecificOutput"`
	}{out})
}
