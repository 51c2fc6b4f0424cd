package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/handoff/handoff/relay"
)

// The events that ask for a decision on a tool call.
const (
	preToolUse        = "PreToolUse"
	permissionRequest = "PermissionRequest"
)

// A hookEvent is what Claude Code writes to a hook. The input stays raw, so
// that its numbers keep every digit.
type hookEvent struct {
	Name  string          `json:"hook_event_name"`
	Tool  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	Cwd   string          `json:"cwd"`
}

// A hookOutput has the flat fields for PreToolUse, or Decision for PermissionRequest.
type hookOutput struct {
	Event        string          `json:"hookEventName"`
	Permission   relay.Decision  `json:"permissionDecision,omitempty"`
	Reason       string          `json:"permissionDecisionReason,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
	Decision     hookDecision    `json:"decision,omitzero"`
}

type hookDecision struct {
	Behavior     relay.Decision  `json:"behavior"`
	Message      string          `json:"message,omitempty"`
	UpdatedInput json.RawMessage `json:"updatedInput,omitempty"`
}

func (e *hookEvent) read(ctx context.Context, stdin io.Reader, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errors.New("it did not end"))
	defer cancel()
	content, err := readInput(ctx, stdin)
	if err == nil {
		err = json.Unmarshal(content, e)
	}
	if err != nil {
		return fmt.Errorf("cannot read Claude Code's event on standard input: %w", err)
	}
	return nil
}

func (e *hookEvent) toolCall() (relay.ToolCall, error) {
	call := relay.ToolCall{ToolName: e.Tool, Input: e.Input, Cwd: e.Cwd}
	switch e.Name {
	case preToolUse:
		call.Source = relay.SourcePreToolUse
	case permissionRequest:
		call.Source = relay.SourcePermissionRequest
	default:
		return call, fmt.Errorf("hook_event_name is %.40q: install this hook only for %s and %s", e.Name, preToolUse, permissionRequest)
	}
	return call, nil
}

// answer prints an allow or a deny.
func (e *hookEvent) answer(stdout io.Writer, verdict relay.Verdict) error {
	decision := hookDecision{Behavior: verdict.Decision}
	switch {
	case verdict.Decision != relay.DecisionAllow:
		decision.Message = verdict.Reason
	case e.Tool == "ExitPlanMode":
		decision.UpdatedInput = e.Input // without it, Claude Code shows its own dialog all the same
	default:
		decision.UpdatedInput = verdict.UpdatedInput
	}
	out := hookOutput{Event: e.Name, Decision: decision}
	if e.Name == preToolUse {
		out = hookOutput{Event: e.Name, Permission: verdict.Decision, Reason: verdict.Reason, UpdatedInput: decision.UpdatedInput}
	}
	return json.NewEncoder(stdout).Encode(struct {
		Output hookOutput `json:"hookSpecificOutput"`
	}{out})
}

// block turns a failure into a denial in both of the ways that Claude Code
// knows, as only PreToolUse is sure to heed the exit code.
func (e *hookEvent) block(stdout io.Writer, cause error) error {
	if e.Name == preToolUse || e.Name == permissionRequest {
		// If this cannot be written, the exit code is all that is left.
		_ = e.answer(stdout, relay.Verdict{Decision: relay.DecisionDeny, Reason: "handoff got no consent for this call: " + cause.Error()})
	}
	return exitError{cause, exitBlock}
}
