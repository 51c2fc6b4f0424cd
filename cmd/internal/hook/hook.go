// Package hook speaks Claude Code's hook protocol: one event on standard input,
// and one decision on standard output.
//
// Claude Code runs the tool when a hook fails in any way but two: it prints a
// denial, or it exits with [ExitBlock]. Only PreToolUse is sure to heed the exit
// code, so every failure here prints a denial as well.
package hook

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/handoff/handoff/relay"
)

// ExitBlock is the code with which to exit after any error from this package.
const ExitBlock = 2

// A Judge decides on a tool call.
type Judge func(context.Context, relay.ToolCall) (relay.Verdict, error)

// Run answers the event on stdin, which must arrive within timeout.
func Run(ctx context.Context, stdin io.Reader, stdout io.Writer, timeout time.Duration, judge Judge) (err error) {
	var e event
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the hook crashed: %v", fault)
		}
		if err != nil {
			e.deny(stdout, err)
		}
	}()
	if err := e.read(ctx, stdin, timeout); err != nil || e.asksNothing() {
		return err
	}
	call, err := e.toolCall()
	if err != nil {
		return err
	}
	verdict, err := judge(ctx, call)
	if err != nil || verdict.Decision == relay.DecisionNone {
		return err
	}
	return e.answer(stdout, verdict)
}

// Deny refuses the event on stdin, for a hook that cannot run at all. A person
// who typed the command sends no event, and is not kept waiting for one. It
// returns the code to exit with, which is 0 if the event asks for no decision.
func Deny(stdin io.Reader, stdout io.Writer, cause error) (exitCode int) {
	var e event
	if e.read(context.Background(), stdin, time.Second) == nil && e.asksNothing() {
		return 0
	}
	e.deny(stdout, cause)
	return ExitBlock
}

func (e *event) deny(stdout io.Writer, cause error) {
	if e.Name == PreToolUse || e.Name == PermissionRequest {
		// If this cannot be written, the exit code is all that is left.
		_ = e.answer(stdout, relay.Verdict{Decision: relay.DecisionDeny, Reason: "handoff got no consent for this call: " + cause.Error()})
	}
}
