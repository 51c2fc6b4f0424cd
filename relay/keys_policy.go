package relay

import (
	"cmp"
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/policy/coding"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// A PolicyTrial judges tool calls as a relay would for a key that has no grants
// and is within its limits. It needs no database, and asks nobody.
type PolicyTrial struct{ agent *Agent }

// A Judgement is what a [PolicyTrial] says of one call.
type Judgement struct {
	Verdict string `json:"verdict"` // allow, ask, always_ask or deny
	Reason  string `json:"reason"`
	// Route is where a call that asks goes, if the policy names a route.
	Route string `json:"route,omitempty"`
	// Part is the agent's text that Reason is about, such as one command of a line.
	Part string `json:"part,omitempty"`
	// Parts is all that a prompt would name, starting with Reason and Part.
	Parts []api.ReviewPart `json:"parts,omitempty"`
	// Needs is what a policy would have to allow to end an ask, if it can be named.
	Needs []Need `json:"needs,omitempty"`
}

// A Need is a reason for asking that has a name.
type Need struct {
	Kind string `json:"kind"` // command, folder or tool
	Name string `json:"name"`
	// AnyCode is set on a command that runs whatever code it is given.
	AnyCode bool `json:"any_code,omitempty"`
}

// NewPolicyTrial takes a policy file and a preset as [KeyOptions] does.
func NewPolicyTrial(text []byte, preset string) (_ *PolicyTrial, err error) {
	if text, err = nextPolicy(nil, text, preset); err != nil {
		return nil, err
	}
	if len(text) == 0 {
		text = []byte("{}") // it decides as no policy does
	}
	parsed, err := policy.Parse(text)
	if err != nil {
		return nil, api.Invalid("%v", err)
	}
	return &PolicyTrial{&Agent{key: &agentKey{policy: parsed}}}, nil
}

// HasPreset reports whether the policy extends a preset.
func (t *PolicyTrial) HasPreset() bool { return t.agent.key.policy.HasPreset() }

// Judge takes a call as the hook brings it before the tool is used. A call that
// the relay would refuse as invalid is denied, as the hook denies it. Credentials
// are masked as they would be in a prompt.
func (t *PolicyTrial) Judge(use api.ToolCall) Judgement {
	j := t.judge(use)
	if j.Verdict == "allow" {
		return j
	}
	var m secrets.Masker
	input := m.JSON(use.Input)
	first := maskParts(&m, input, []api.ReviewPart{{Why: j.Reason, Text: j.Part}})[0]
	j.Reason, j.Part, j.Parts, j.Needs = first.Why, first.Text, maskParts(&m, input, j.Parts), withoutCredentials(j.Needs)
	return j
}

func (t *PolicyTrial) judge(use api.ToolCall) Judgement {
	use.CallID, use.Source = "trial", api.SourcePreToolUse
	c, err := t.agent.checkToolCall(use)
	if err != nil {
		return Judgement{Verdict: "deny", Reason: err.Error()}
	}
	switch c.rule.Outcome {
	case policy.Ask:
		return c.judgeAsk()
	case policy.Deny:
		return Judgement{Verdict: "deny", Reason: cmp.Or(c.rule.Why, c.rule.Reason, "the policy denies "+c.ToolName), Part: c.rule.Part}
	case policy.Allow:
		return Judgement{Verdict: "allow", Reason: "the policy allows it"}
	default:
		return Judgement{Verdict: "allow", Reason: "the policy leaves it to the client"}
	}
}

func (c *toolCall) judgeAsk() Judgement {
	if len(c.Input) > api.MaxToolInput {
		return Judgement{Verdict: "deny", Reason: "its input is over 1 MiB, too much to ask a person about"}
	}
	if c.AsksQuestions() {
		return Judgement{Verdict: "ask", Reason: "it is a question for a person", Route: c.rule.Route}
	}
	j := Judgement{Verdict: "ask", Route: c.rule.Route}
	for _, concern := range c.rule.Concerns(false, nil) {
		j.Parts = append(j.Parts, api.ReviewPart{Why: concern.Why, Text: concern.Part})
	}
	j.Reason, j.Part = j.Parts[0].Why, j.Parts[0].Text // every Ask has a concern
	switch {
	case c.rule.Always:
		j.Verdict = "always_ask"
	case c.rule.Grants == policy.GrantsTool:
		j.Needs = []Need{{Kind: string(coding.NeedTool), Name: c.ToolName}}
	default:
		for _, need := range c.rule.Needs {
			j.Needs = append(j.Needs, Need{string(need.Kind), need.Name, need.AnyCode})
		}
	}
	return j
}

// PolicyWarnings says what is amiss in a key's stored policy, such as an entry
// that can never match.
func (r *Relay) PolicyWarnings(ctx context.Context, name string) ([]string, error) {
	stored, err := r.storedPolicy(ctx, name)
	return stored.Warnings(), err
}

// PolicyRoutes returns the routes that a key's stored policy names.
func (r *Relay) PolicyRoutes(ctx context.Context, name string) ([]string, error) {
	stored, err := r.storedPolicy(ctx, name)
	return stored.Routes(), err
}

// storedPolicy returns nil for a key that has none.
func (r *Relay) storedPolicy(ctx context.Context, name string) (*policy.Policy, error) {
	var key models.Key
	found, err := store.Find(r.db.Read(ctx).Where("name = ?", words.Clean(name)), &key)
	if err != nil || !found || key.Policy == "" {
		return nil, err
	}
	return policy.Load([]byte(key.Policy))
}
