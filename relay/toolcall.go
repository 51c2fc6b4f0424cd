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
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
)

const (
	maxToolInput = 1 << 20 // for a call that a person is asked about
	maxCallID    = 128
	maxPath      = 4096
)

// A Source is what stands between an agent and the tool that it wants to call.
// Sources differ in what becomes of a call that the policy merely lets pass.
type Source string

// The sources of a [ToolCall].
const (
	// SourceGate forwards such a call.
	SourceGate Source = "gate"
	// SourceSDK is an agent framework. It is judged as [SourceGate] is.
	SourceSDK Source = "sdk"
	// SourcePreToolUse leaves it to the agent's client, which has its own rules.
	SourcePreToolUse Source = "pre_tool_use"
	// SourcePermissionRequest asks, as the client was about to.
	SourcePermissionRequest Source = "permission_request"
)

// runsTool reports whether the source runs the tool itself, with no client to leave it to.
func (s Source) runsTool() bool { return s == SourceGate || s == SourceSDK }

// A ToolCall asks for permission to call some other program's tool.
type ToolCall struct {
	CallID      string          `json:"call_id" jsonschema:"Random, and new for each call. Send the same body again to keep waiting; that costs nothing in limits."`
	Source      Source          `json:"source" jsonschema:"gate, sdk, pre_tool_use or permission_request. sdk is for agent frameworks, and is judged as gate is."`
	ToolName    string          `json:"tool_name" jsonschema:"The tool that the agent wants to call."`
	Input       json.RawMessage `json:"input,omitempty" jsonschema:"Its arguments."`
	Cwd         string          `json:"cwd,omitempty" jsonschema:"Where it would run. A grant for the same call holds only there."`
	Project     string          `json:"project,omitempty" jsonschema:"The folder that the agent was started to work in. Default: cwd. A grant for similar calls holds only there."`
	TTLSeconds  *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long a person has, if asked. Default 3,600."`
	WaitSeconds float64         `json:"wait_seconds,omitempty" jsonschema:"Wait this long while the decision is pending; more than 45 counts as 45."`
	// AcceptsEdits must stay off for a caller that would run the call as it sent it.
	AcceptsEdits bool `json:"accepts_edits,omitempty" jsonschema:"The caller will run updated_input in place of input, so a person may edit the call."`

	Task        string          `json:"task,omitempty" jsonschema:"Why the agent wants to, shown beside the call. Up to 4,000 characters."`
	CallbackURL string          `json:"callback_url,omitempty" jsonschema:"If a person is asked, gets a signed POST when the request is settled."`
	Metadata    json.RawMessage `json:"metadata,omitempty" jsonschema:"Your own data. It is never shown to people, and comes back in every verdict and callback. Any object up to 4 KiB."`
	RequestedBy string          `json:"requested_by,omitempty" jsonschema:"Who asked you for this: a name, chat id or email. They may deny it, but not approve it."`

	Origin Origin `json:"origin,omitzero" jsonschema:"Where the agent runs. It is shown as the agent's words."`
	// Only the agent's machine knows the rest. They can only make a verdict stricter.
	Paths    []string `json:"paths,omitempty" jsonschema:"Up to 1,000 further files, such as those of a patch. The call is also judged with each as its file's path."`
	Links    []Link   `json:"links,omitempty" jsonschema:"Up to 64 paths in the call that go through a symbolic link. The call is also judged by where they lead."`
	Replaces bool     `json:"replaces_file,omitempty" jsonschema:"The call writes over a file that exists. The prompt says so."`
}

// A ToolCallRef names a [ToolCall].
type ToolCallRef struct {
	CallID string `json:"call_id" jsonschema:"The call to withdraw."`
}

// A Decision is what the relay says of a [ToolCall].
type Decision string

// The decisions of a [Verdict].
const (
	DecisionAllow   Decision = "allow"
	DecisionDeny    Decision = "deny"
	DecisionPending Decision = "pending"
	// DecisionNone is given only to [SourcePreToolUse].
	DecisionNone Decision = "none"
)

// A Verdict says whether a [ToolCall] may go ahead.
type Verdict struct {
	Decision Decision `json:"decision" jsonschema:"allow, deny, pending, or none to leave it to the client."`
	Reason   string   `json:"reason" jsonschema:"Why, in words for the agent."`
	// UpdatedInput is set only after an edit, for AskUserQuestion, and by [Agent.Prompt].
	UpdatedInput json.RawMessage `json:"updated_input,omitempty" jsonschema:"The input to use in place of the original, holding the person's edit or answers."`
	RequestIDs   []string        `json:"request_ids,omitempty" jsonschema:"The requests made to people, if any."`
	Edited       bool            `json:"edited,omitempty" jsonschema:"True if a person changed the input. The reason says what, and is for the model to read."`
	Approved     bool            `json:"approved,omitempty" jsonschema:"With allow: a person or their grant said yes, and not only the policy."`
	Paused       bool            `json:"paused,omitempty" jsonschema:"With deny: the key is paused, so end the agent's turn."`
	// Retired is set only for [SourcePermissionRequest], where saying nothing leaves
	// the client's own dialog standing. Anywhere else that would let the call run.
	Retired bool `json:"retired,omitempty" jsonschema:"With deny, for permission_request: it was answered at the desk, so give the client no decision."`

	Metadata json.RawMessage `json:"metadata,omitempty" jsonschema:"What you sent as metadata."`
}

func denied(format string, args ...any) Verdict {
	return Verdict{Decision: DecisionDeny, Reason: fmt.Sprintf(format, args...)}
}

// A toolCall is a checked ToolCall with the policy's decision.
type toolCall struct {
	*Agent
	ToolCall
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
func (a *Agent) Permit(ctx context.Context, use ToolCall) (Verdict, error) {
	wait, err := parseWait(use.WaitSeconds)
	if err != nil {
		return Verdict{}, err
	}
	c, err := a.checkToolCall(use)
	if err != nil {
		return Verdict{}, err
	}
	verdict, asked, err := c.judge(ctx)
	if err == nil && asked != nil {
		c.dropInput()
		verdict, err = c.waitForVerdict(ctx, asked, wait)
	}
	verdict.Metadata = c.Metadata
	return verdict, err
}

func (a *Agent) checkToolCall(use ToolCall) (*toolCall, error) {
	switch {
	case use.CallID == "":
		return nil, invalid("call_id is required: use a new random string for each call")
	case strings.TrimSpace(use.ToolName) == "":
		return nil, invalid("tool_name is required: name the tool that the agent wants to call")
	case !slices.Contains([]Source{SourceGate, SourceSDK, SourcePreToolUse, SourcePermissionRequest}, use.Source):
		return nil, invalid("source must be gate, sdk, pre_tool_use or permission_request")
	}
	if err := cmp.Or(checkText("call_id", use.CallID, maxCallID), checkText("tool_name", use.ToolName, maxName),
		checkText("cwd", use.Cwd, maxPath), checkText("project", use.Project, maxPath), use.Origin.check(), use.checkFiles()); err != nil {
		return nil, err
	}
	if err := a.checkRequestArguments(&use); err != nil {
		return nil, err
	}
	input, err := compactObject("input", use.Input, len(use.Input))
	if err != nil {
		return nil, err
	}
	use.Input = json.RawMessage(cmp.Or(input, "{}"))
	rule := a.key.policy.Decide(use.toolUse().policyCall())
	switch {
	case rule.Unsure, rule.Outcome == policy.Pass && use.Source == SourcePermissionRequest:
		rule.Outcome = policy.Ask
	case rule.Outcome == policy.Routine && use.Source == SourcePreToolUse: // an allow would skip the client's own checks
		rule.Outcome = policy.Pass
	case rule.Outcome == policy.Routine, rule.Outcome == policy.Pass && use.Source.runsTool():
		rule.Outcome = policy.Allow
	}
	// To allow a question is to answer it with nothing.
	if rule.Outcome == policy.Allow && use.asksQuestions() {
		rule.Outcome = policy.Ask
	}
	return &toolCall{Agent: a, ToolCall: use, rule: rule}, nil
}

// judge returns either a verdict, or the requests that people have been asked.
func (c *toolCall) judge(ctx context.Context) (Verdict, []*record, error) {
	var decided Verdict
	if c.rule.Outcome != policy.Ask && !c.keyless() { // before the key is locked
		c.summary = c.toolUse().summary()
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
			decided = Verdict{Decision: DecisionDeny, Reason: c.watchOnlyAdvice()}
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
	if code := codeOf(err); code != Forbidden && code != RateLimited {
		return Verdict{}, asked, err
	}
	verdict := denied("%v", err)
	verdict.Paused = errors.Is(err, errPaused)
	if c.watchOnly() { // anybody can be, and must not be able to fill the audit trail
		return verdict, nil, nil
	}
	_ = c.r.write(ctx, c.spendQuota) // it is denied either way
	return verdict, nil, c.r.write(ctx, func(t *tx) error { return c.note(t, "tool_call.denied") })
}

func (c *toolCall) deniedByPolicy() Verdict {
	return denied("%s: %s", Forbidden, deniedByPolicy(c.ToolName, c.rule))
}

// decide returns the verdict if no person is needed.
func (c *toolCall) decide(t *tx) (Verdict, error) {
	// An entry such as * that covers both counts the call once.
	if c.outer != nil && c.outer.rule.Pattern != c.rule.Pattern {
		if err := c.outer.obeyPolicy(t); err != nil {
			return Verdict{}, err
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
		return Verdict{}, err
	}
	switch c.rule.Outcome {
	case policy.Allow:
		return Verdict{Decision: DecisionAllow, Reason: "Allowed by this key's policy."}, c.note(t, "tool_call.allowed")
	case policy.Pass:
		return Verdict{Decision: DecisionNone, Reason: "This key's policy leaves it to the client."}, c.note(t, "tool_call.passed")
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
	if len(c.Input) > maxToolInput {
		return nil, invalid("input has %d bytes, and a person can be asked about at most 1 MiB: split the call", len(c.Input))
	}
	asks := []Ask{{Kind: KindApproval, Task: cmp.Or(c.Task, "Use "+c.ToolName)}}
	if c.asksQuestions() {
		questions, err := c.questions()
		if err != nil {
			return nil, err
		}
		asks = asks[:0]
		for _, q := range questions {
			asks = append(asks, q.ask())
		}
	}
	facts := c.toolUse().facts()
	same := hash(fmt.Sprintf("%s %q %q %s%s", c.Source, c.ToolName, c.Cwd, c.Input, facts))
	same, err := c.withRequestArguments(same)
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
		if ask.Kind.takesApproval() {
			d.ToolName, d.ToolInput, d.ToolCwd, d.ToolFacts = c.ToolName, string(c.Input), c.Cwd, facts
			if err := c.offerEdit(d); err != nil {
				return nil, err
			}
		}
		d.route = c.routeFor(c.rule)
		d.needsWaiter = c.Source != SourceSDK && c.CallbackURL == ""
		d.ToolProject, d.ToolOrigin = c.Project, encodeStored(c.Origin)
		d.ToolSession, d.ToolSource, d.ToolMatch = c.Origin.Session, string(c.Source), match
		d.IdempotencyKey, d.Fingerprint = callKey(c.CallID, i), same
		drafts[i] = d
	}
	return drafts, nil
}

// callKey is the idempotency key of one of a tool call's requests.
func callKey(callID string, n int) string { return fmt.Sprintf("tool call %s #%d", callID, n) }
