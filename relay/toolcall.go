package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unique"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
)

func denied(format string, args ...any) api.Verdict {
	return api.Verdict{Decision: api.DecisionDeny, Reason: fmt.Sprintf(format, args...)}
}

// A toolCall is a checked ToolCall with the policy's decision.
type toolCall struct {
	*Agent
	api.ToolCall
	rule policy.Decision
	// grants are the live grants whose scope it shares, once they have been read.
	grants []models.Grant
	// summary is for the audit trail, once it has been made.
	summary string
	// outer is the relay's own tool that brought it, if one did.
	outer *call
	// questionInput replaces Input while questions wait. Unlike an approval's input
	// it is not stored, so all waits on one call share one copy.
	questionInput unique.Handle[string]
}

// Permit decides on a tool call by the key's policy and grants or, failing
// those, asks a person. Whatever is not a clear yes is a denial.
func (a *Agent) Permit(ctx context.Context, use api.ToolCall) (api.Verdict, error) {
	wait, err := parseWait(use.WaitSeconds)
	if err != nil {
		return api.Verdict{}, err
	}
	c, err := a.checkToolCall(use)
	if err != nil {
		return api.Verdict{}, err
	}
	verdict, asked, err := c.judge(ctx)
	if err == nil && asked != nil {
		c.dropInput()
		verdict, err = c.waitForVerdict(ctx, asked, wait)
	}
	verdict.Metadata = c.Metadata
	return verdict, err
}

func (a *Agent) checkToolCall(use api.ToolCall) (*toolCall, error) {
	switch {
	case use.CallID == "":
		return nil, api.Invalid("call_id is required: use a new random string for each call")
	case strings.TrimSpace(use.ToolName) == "":
		return nil, api.Invalid("tool_name is required: name the tool that the agent wants to call")
	case !slices.Contains([]api.Source{api.SourceGate, api.SourceSDK, api.SourcePreToolUse, api.SourcePermissionRequest}, use.Source):
		return nil, api.Invalid("source must be gate, sdk, pre_tool_use or permission_request")
	}
	if err := cmp.Or(api.CheckText("call_id", use.CallID, api.MaxCallID), api.CheckText("tool_name", use.ToolName, api.MaxName),
		api.CheckText("cwd", use.Cwd, api.MaxPath), api.CheckText("project", use.Project, api.MaxPath), checkOrigin(use.Origin), checkFiles(use)); err != nil {
		return nil, err
	}
	if err := a.checkRequestArguments(&use); err != nil {
		return nil, err
	}
	input, err := api.CompactObject("input", use.Input, len(use.Input))
	if err != nil {
		return nil, err
	}
	use.Input = json.RawMessage(cmp.Or(input, "{}"))
	rule := a.key.policy.Decide(policyCall(use.Use()))
	switch {
	case rule.Unsure, rule.Outcome == policy.Pass && use.Source == api.SourcePermissionRequest:
		rule.Outcome = policy.Ask
	case rule.Outcome == policy.Routine && use.Source == api.SourcePreToolUse: // an allow would skip the client's own checks
		rule.Outcome = policy.Pass
	case rule.Outcome == policy.Routine, rule.Outcome == policy.Pass && use.Source.RunsTool():
		rule.Outcome = policy.Allow
	}
	// To allow a question is to answer it with nothing.
	if rule.Outcome == policy.Allow && use.AsksQuestions() {
		rule.Outcome = policy.Ask
	}
	return &toolCall{Agent: a, ToolCall: use, rule: rule}, nil
}

// judge returns either a verdict, or the requests that people have been asked.
func (c *toolCall) judge(ctx context.Context) (api.Verdict, []*record, error) {
	var decided api.Verdict
	if c.rule.Outcome != policy.Ask && !c.keyless() { // before the key is locked
		c.summary = summaryOf(c.Use())
	}
	drafts, draftErr := c.drafts()
	in := &admission{Agent: c.Agent, drafts: drafts, limited: c.outer != nil || len(c.rule.Limits) > 0 || draftErr != nil}
	if c.rule.Outcome == policy.Allow || c.rule.Outcome == policy.Pass {
		in.callKey = callKey(c.CallID, 0)
	}
	in.check = func(t *tx) (needsPerson bool, err error) {
		switch decided, err = c.decide(t); {
		case decided.Decision != "" || err != nil:
			return false, err
		case draftErr != nil:
			return false, draftErr
		case c.watchOnly():
			decided = api.Verdict{Decision: api.DecisionDeny, Reason: c.watchOnlyAdvice()}
			return false, cmp.Or(c.recordWatchOnly(t, drafts[0]), c.note(t, "tool_call.denied"))
		}
		if drafts[0].ToolName != "" {
			c.recordReview(&drafts[0].Request)
		}
		return true, nil
	}
	in.created = func(t *tx) error {
		return t.audit(models.AuditEvent{Event: "tool_call.asked", KeyName: c.key.Name, RequestID: drafts[0].ID, Rule: c.rule.Pattern})
	}
	asked, err := in.run(ctx)
	switch {
	case err == nil && in.askedBefore: // the people who were asked decide, however loose the policy has become
		c.rule.Outcome = policy.Ask
		return c.judge(ctx)
	case err == nil && asked == nil:
		return decided, nil, nil
	case store.Unwritable(err) && c.rule.Outcome == policy.Deny: // only an allow has to be audited first
		return c.deniedByPolicy(), nil, nil
	}
	if code := api.CodeOf(err); code != api.Forbidden && code != api.RateLimited {
		return api.Verdict{}, asked, err
	}
	verdict := denied("%v", err)
	verdict.Paused = errors.Is(err, errPaused)
	if c.watchOnly() { // anybody can be, and must not be able to fill the audit trail
		return verdict, nil, nil
	}
	_ = c.r.write(ctx, c.spendQuota) // it is denied either way
	return verdict, nil, c.r.write(ctx, func(t *tx) error { return c.note(t, "tool_call.denied") })
}

func (c *toolCall) deniedByPolicy() api.Verdict {
	return denied("%s: %s", api.Forbidden, deniedByPolicy(c.ToolName, c.rule))
}

// decide returns the verdict if no person is needed.
func (c *toolCall) decide(t *tx) (api.Verdict, error) {
	// An entry such as * that covers both counts the call once.
	if c.outer != nil && c.outer.rule.Pattern != c.rule.Pattern {
		if err := c.outer.obeyPolicy(t); err != nil {
			return api.Verdict{}, err
		}
	}
	if c.rule.Outcome == policy.Deny {
		return c.deniedByPolicy(), c.note(t, "tool_call.denied")
	}
	// The limits counted this call when it was approved.
	if verdict, err := c.useApproval(t); verdict.Decision != "" || err != nil {
		return verdict, err
	}
	if err := c.spendPolicyLimits(t, c.rule); err != nil {
		return api.Verdict{}, err
	}
	switch c.rule.Outcome {
	case policy.Allow:
		return api.Verdict{Decision: api.DecisionAllow, Reason: "Allowed by this key's policy."}, c.note(t, "tool_call.allowed")
	case policy.Pass:
		return api.Verdict{Decision: api.DecisionNone, Reason: "This key's policy leaves it to the client."}, c.note(t, "tool_call.passed")
	default:
		return c.useGrant(t)
	}
}

// note audits a decision under the policy's entry.
func (c *toolCall) note(t *tx, event string) error {
	if c.keyless() {
		return nil
	}
	return c.auditUnasked(t, models.AuditEvent{Event: event, KeyName: c.key.Name, Rule: c.rule.Pattern})
}

// drafts returns what people would be asked, if they are.
func (c *toolCall) drafts() ([]*draft, error) {
	if c.rule.Outcome != policy.Ask {
		return nil, nil
	}
	if len(c.Input) > api.MaxToolInput {
		return nil, api.Invalid("input has %d bytes, and a person can be asked about at most 1 MiB: split the call", len(c.Input))
	}
	asks := []api.Ask{{Kind: api.KindApproval, Task: cmp.Or(c.Task, "Use "+c.ToolName)}}
	if c.AsksQuestions() {
		questions, err := questionsOf(c.ToolCall)
		if err != nil {
			return nil, err
		}
		asks = asks[:0]
		for _, q := range questions {
			asks = append(asks, q.ask())
		}
	}
	facts := factsOf(c.Use())
	same := api.Hash(fmt.Sprintf("%s %q %q %s%s", c.Source, c.ToolName, c.Cwd, c.Input, facts))
	same, err := withRequestArguments(c.ToolCall, same)
	if err != nil {
		return nil, err
	}
	match, err := callMatch(c.ToolName, c.Input)
	if err != nil {
		return nil, err
	}
	drafts := make([]*draft, len(asks))
	for i, ask := range asks {
		ask.TTLSeconds = c.TTLSeconds
		ask.CallbackURL, ask.Metadata, ask.RequestedBy = c.CallbackURL, c.Metadata, c.RequestedBy
		d, err := c.draft(ask)
		if err != nil {
			return nil, err
		}
		if ask.Kind.TakesApproval() {
			d.ToolName, d.ToolInput, d.ToolCwd, d.ToolFacts = c.ToolName, string(c.Input), c.Cwd, facts
			if err := c.offerEdit(d); err != nil {
				return nil, err
			}
		}
		d.route = c.routeFor(c.rule)
		d.needsWaiter = c.Source != api.SourceSDK && c.CallbackURL == ""
		d.ToolProject, d.ToolOrigin = c.Project, encodeStored(c.Origin)
		d.ToolSession, d.ToolSource, d.ToolMatch = c.Origin.Session, string(c.Source), match
		d.IdempotencyKey, d.Fingerprint = callKey(c.CallID, i), same
		drafts[i] = d
	}
	return drafts, nil
}

// callKey is the idempotency key of one of a tool call's requests.
func callKey(callID string, n int) string { return fmt.Sprintf("tool call %s #%d", callID, n) }
