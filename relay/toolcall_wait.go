package relay

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"time"
	"unique"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/policy"
)

const (
	// promptRound is how long one of several questions is watched before the
	// others are looked at again.
	promptRound = 15 * time.Second
	// withdrawTimeout bounds the tidying up after a caller that has gone.
	withdrawTimeout = 3 * time.Second
)

// dropInput lets go of a call's input once people have been asked about it.
func (c *toolCall) dropInput() {
	if c.asksQuestions() {
		c.questionInput = unique.Make(string(c.Input))
	}
	c.Input, c.rule, c.grants = nil, policy.Decision{}, nil // a decision quotes the input
	c.Paths, c.Links = nil, nil
}

// waitForVerdict waits on a tool call's requests in turn. After a denial none of
// them is left open.
func (c *toolCall) waitForVerdict(ctx context.Context, asked []*record, wait time.Duration) (verdict Verdict, err error) {
	deadline := time.Now().Add(wait)
	for i, rec := range asked {
		asked[i] = rec.withoutContent()
		c.r.noteWaiter(ctx, rec)
	}
	for i := range asked {
		if verdict = c.verdict(asked); verdict.Decision != DecisionPending {
			break
		}
		if asked[i], err = c.waitForAnswer(ctx, asked[i], max(0, time.Until(deadline))); err != nil {
			return Verdict{}, err
		}
	}
	if verdict = c.verdict(asked); verdict.Decision == DecisionPending && len(asked) > 1 {
		for i := range asked { // the first may have taken all the time
			asked[i] = c.r.reread(ctx, asked[i])
		}
	}
	if verdict = c.verdict(asked); verdict.Decision == DecisionDeny && slices.ContainsFunc(asked, (*record).pending) {
		if _, err = c.Withdraw(ctx, ToolCallRef{c.CallID}); store.Unwritable(err) {
			err = nil // the denial stands, and the other requests will expire
		}
	}
	if verdict.Decision == DecisionAllow {
		if verdict, err = c.handOver(ctx, asked[0], verdict); err != nil {
			return Verdict{}, err
		}
	}
	if verdict.Decision == DecisionAllow && c.asksQuestions() {
		verdict = c.answered(ctx, asked)
	}
	if verdict.Decision == DecisionAllow && asked[0].edited() {
		verdict, err = c.editedVerdict(ctx, asked[0].ID, verdict)
	}
	verdict.Approved = verdict.Decision == DecisionAllow
	if verdict.Decision == DecisionDeny && !verdict.Retired && c.paused(ctx) {
		verdict.Paused, verdict.Reason = true, verdict.Reason+" A person has paused this agent: stop, and tell your user."
	}
	for _, rec := range asked {
		verdict.RequestIDs = append(verdict.RequestIDs, rec.ID)
	}
	return verdict, err
}

// paused reads the key afresh. If it cannot, the denial stands by itself, and the
// agent's next call learns of the pause.
func (a *Agent) paused(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	var key models.Key
	return a.r.db.Read(ctx).Select("paused_at").Where("name = ?", a.key.Name).Find(&key).Error == nil && key.PausedAt != 0
}

func (c *toolCall) verdict(asked []*record) Verdict {
	pending := false
	for _, rec := range asked {
		switch {
		case rec.expectsAnswer(), rec.cancelReason() == CancelAbandoned: // the next call asks again
			pending = true
		case rec.pending():
			return denied("Nobody could be reached to ask, so there is no consent: the relay's operator must fix this key's route.")
		case rec.status() == StatusDenied && rec.Note != "":
			return denied("Denied by %s: %s", rec.AnsweredBy, rec.Note)
		case rec.status() == StatusDenied:
			return denied("Denied by %s. Do not work around the refusal.", rec.AnsweredBy)
		case rec.status() == StatusExpired:
			return denied("The request expired before anybody answered, so there is no consent.")
		case rec.cancelReason() == CancelRetired && c.Source == SourcePermissionRequest:
			return Verdict{Decision: DecisionDeny, Retired: true, Reason: "The prompt was withdrawn, as it was answered at the desk."}
		case rec.cancelReason() == CancelPolicy:
			return denied("%s: %s", Forbidden, deniedByPolicy(c.ToolName, policy.Decision{}))
		case rec.status() == StatusCancelled:
			return denied("The request was cancelled, so there is no consent.")
		}
	}
	switch {
	case pending:
		return Verdict{Decision: DecisionPending, Reason: "Waiting for a person."}
	case c.asksQuestions():
		return Verdict{Decision: DecisionAllow} // answered fills in the rest
	default:
		return approvedBy(asked[0])
	}
}

// Withdraw cancels whatever is still open of a tool call, so that no prompt
// outlives its waiter. No limit or policy stands in its way.
func (a *Agent) Withdraw(ctx context.Context, ref ToolCallRef) (Verdict, error) {
	if err := checkText("call_id", ref.CallID, maxCallID); err != nil {
		return Verdict{}, err
	}
	keys := make([]string, maxQuestions)
	for i := range keys {
		keys[i] = callKey(ref.CallID, i)
	}
	err := a.r.write(ctx, func(t *tx) error {
		// The key's lock puts this after a Permit that is under way.
		if _, err := a.lockKey(t); err != nil {
			return err
		}
		return t.cancelAll(a.withIdempotencyKey(t.DB, keys...))
	})
	return denied("The call was withdrawn."), err
}

// A PermissionPrompt is the arguments of permission_prompt.
type PermissionPrompt struct {
	ToolName  string          `json:"tool_name" jsonschema:"The tool that Claude Code wants to call."`
	Input     json.RawMessage `json:"input,omitempty" jsonschema:"Its arguments."`
	ToolUseID string          `json:"tool_use_id,omitempty" jsonschema:"Claude Code's id for the call."`
}

// Prompt is [Agent.Permit] for a caller that cannot come back: it waits until
// there is a decision. If it has to stop sooner, it withdraws the request. A
// verdict that allows always has the input to use.
func (a *Agent) Prompt(ctx context.Context, prompt PermissionPrompt) (Verdict, error) {
	c, err := a.checkToolCall(ToolCall{CallID: rand.Text(), Source: SourcePermissionRequest, ToolName: prompt.ToolName, Input: prompt.Input, AcceptsEdits: true})
	if err != nil {
		return Verdict{}, err
	}
	c.outer = new(a.checkPolicy(toolPermissionPrompt, prompt))
	verdict, asked, err := c.judge(ctx)
	if err != nil || asked == nil {
		if verdict.Decision == DecisionAllow {
			verdict.UpdatedInput = c.Input
		}
		return verdict, err
	}
	c.dropInput()
	for waited := true; waited; {
		start := time.Now()
		if verdict, err = c.waitForVerdict(ctx, asked, promptRound); err == nil && verdict.Decision != DecisionPending {
			return a.withStoredInput(ctx, verdict)
		}
		waited = err == nil && time.Since(start) >= promptRound
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), withdrawTimeout)
	defer cancel()
	_, err = a.Withdraw(ctx, ToolCallRef{c.CallID})
	return denied("The relay is shutting down or overloaded, and nobody had answered, so there is no consent: try again shortly."), err
}

// withStoredInput gives an approval the input that the person was shown, with its credentials.
func (a *Agent) withStoredInput(ctx context.Context, verdict Verdict) (Verdict, error) {
	if verdict.Decision != DecisionAllow || verdict.UpdatedInput != nil {
		return verdict, nil
	}
	var stored models.Request
	db := a.r.db.Read(ctx)
	if err := db.Select("id", "tool_input", "has_sealed").Where("id = ?", verdict.RequestIDs[0]).Take(&stored).Error; err != nil {
		return Verdict{}, err
	}
	if err := sealed.Restore(db, a.r.box, &stored, "tool_input"); err != nil {
		return Verdict{}, err
	}
	verdict.UpdatedInput = json.RawMessage(stored.ToolInput)
	return verdict, nil
}
