package relay

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/handoff/handoff/relay/internal/policy"
	"github.com/handoff/handoff/relay/internal/store"
)

// The relay's own tools, by the names that policies use.
const (
	toolRequestHuman     = "request_human"
	toolCheckRequest     = "check_request"
	toolCancelRequest    = "cancel_request"
	toolRequestHandoff   = "request_handoff"
	toolRegisterAgent    = "register_agent"
	toolCheckInbox       = "check_inbox"
	toolUsage            = "usage_and_upgrade"
	toolWeeklyReport     = "weekly_report"
	toolPermissionPrompt = "permission_prompt"
)

// A call is one use of one of the relay's own tools, with the key's policy on it.
type call struct {
	*Agent
	tool string
	rule policy.Decision
}

// checkPolicy judges a call by the policy. Rules run here, outside any transaction, and
// never on overlong arguments, which the tool goes on to refuse.
func (a *Agent) checkPolicy(tool string, arguments any) call {
	if s, ok := arguments.(sized); ok && s.checkLengths() != nil {
		return call{Agent: a, tool: tool, rule: policy.Decision{Outcome: policy.Deny, Reason: "an argument is too long"}}
	}
	rule := a.key.policy.Decide(tool, func() []byte {
		input, _ := json.Marshal(arguments) // on an error, no rule can be evaluated
		return input
	})
	// A default of deny must not strand an agent that was allowed to ask.
	if rule.Pattern == "" && slices.Contains([]string{toolCheckRequest, toolCancelRequest, toolCheckInbox, toolUsage, toolPermissionPrompt}, tool) {
		rule.Outcome = policy.Allow
	}
	return call{Agent: a, tool: tool, rule: rule}
}

// restricted reports whether the policy denies the call, or counts it against a limit.
func (c call) restricted() bool { return c.rule.Outcome == policy.Deny || len(c.rule.Limits) > 0 }

// count counts the call against the day's quota, then applies the policy.
func (c call) count(t *tx) error {
	if err := c.spendQuota(t); err != nil {
		return err
	}
	return c.obeyPolicy(t)
}

func (c call) obeyPolicy(t *tx) error {
	if c.rule.Outcome == policy.Deny {
		return c.errDenied()
	}
	return c.spendPolicyLimits(t, c.rule)
}

func (c call) errDenied() error { return refuse(Forbidden, "%s", deniedByPolicy(c.tool, c.rule)) }

func deniedByPolicy(tool string, rule policy.Decision) string {
	if rule.Reason != "" {
		return "this key's policy denies " + tool + ": " + rule.Reason
	}
	return "this key's policy denies " + tool + ": do not retry, and ask the relay's operator if you need it"
}

// write runs the call's transaction.
func (c call) write(ctx context.Context, fn func(*tx) error) error {
	if err := c.r.write(ctx, fn); err != nil {
		return c.failed(ctx, err)
	}
	return nil
}

// failed counts a refused call, whose own transaction stored nothing, against
// the day's quota, if there is any left, and returns the error for it.
func (c call) failed(ctx context.Context, err error) error {
	if codeOf(err) == "" || c.tool == toolUsage {
		return err
	}
	if quotaErr := c.r.write(ctx, c.spendQuota); quotaErr != nil && !store.Unwritable(quotaErr) {
		return quotaErr
	}
	return err
}
