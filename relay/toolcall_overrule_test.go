package relay_test

import (
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

const (
	allowFrob = `{"tools": {"Bash": {"action": "require_approval", "allow_commands": ["frob"]}}}`
	passAll   = `{"default": "allow"}`
	denyFrob  = `{"tools": {"Bash": {"action": "require_approval", "deny_commands": ["frob"]}}}`
)

func (w *world) setPolicy(key relay.Credentials, policy string) {
	check(w.Operator().UpdateKey(w.t.Context(), key.Name, relay.KeyOptions{Policy: []byte(policy)}))
}

func editableCall(command string) api.ToolCall {
	call := toolCall("Bash", `{"command":"`+command+`"}`)
	call.AcceptsEdits = true
	return call
}

func TestALooserPolicyUndoesNoDecision(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		for _, looser := range []string{allowFrob, passAll} {
			key := w.key(relay.KeyOptions{})
			denied, edited, waiting := editableCall("frob a"), editableCall("frob b"), editableCall("frob c")
			check(w.act(ana, w.prompted(w.as(key.Key), denied), deny))
			check(w.act(ana, w.prompted(w.as(key.Key), edited), editTo(0, "frob --dry-run")))
			prompt := w.prompted(w.as(key.Key), waiting)
			w.setPolicy(key, looser)

			// Sent together, they may share a transaction with a call that is new.
			calls := []api.ToolCall{denied, edited, waiting, editableCall("frob a")}
			got := together(len(calls), func(i int) api.Verdict { return w.permit(w.as(key.Key), calls[i]) })
			holds(t, "the denied call", got[0].Reason, "Denied by ana")
			equal(t, "the edited call", string(got[1].UpdatedInput), `{"command":"frob --dry-run"}`)
			equal(t, "the waiting call", got[2].RequestIDs, []string{prompt.Request.ID})
			holds(t, "the new call", got[3].Reason, "policy")
			equal(t, "requests of the new call", got[3].RequestIDs, nil)

			denied.Input = edited.Input
			refused(t, errOf(w.as(key.Key).Permit(t.Context(), denied)), api.Conflict, "other arguments")
		}
	})
}

func TestANewDenialWinsOverAnApprovalThatWasNotCollected(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		before := w.as(key.Key) // as held by a call that was already waiting
		approved, edited, waiting, other := editableCall("frob a"), editableCall("make"), editableCall("frob c"), editableCall("make")
		check(w.act(ana, w.prompted(before, approved), approve))
		check(w.act(ana, w.prompted(before, edited), editTo(0, "frob b")))
		prompt, otherPrompt := w.prompted(before, waiting), w.prompted(before, other)
		w.setPolicy(key, denyFrob)

		w.redrawn(prompt, func(r api.Request) bool { return r.CancelReason == api.CancelPolicy })
		refused(t, w.act(ana, prompt, approve), api.Conflict, "cancelled")
		check(w.act(ana, otherPrompt, approve))
		for _, agent := range []*relay.Agent{before, w.as(key.Key)} {
			for _, call := range []api.ToolCall{approved, edited, waiting} {
				verdict := w.permit(agent, call)
				equal(t, string(call.Input), verdict.Decision, api.DecisionDeny)
				holds(t, "reason", verdict.Reason, "policy denies Bash")
			}
			equal(t, "a call that is not denied", w.permit(agent, other).Decision, api.DecisionAllow)
		}
	})
}

func TestAPauseWinsOverAnApprovalThatWasNotCollected(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key, call := w.key(relay.KeyOptions{}), editableCall("frob")
		check(w.act(ana, w.prompted(w.as(key.Key), call), approve))
		check(w.Operator().PauseKey(t.Context(), key.Name))
		verdict := w.permit(w.as(key.Key), call)
		equal(t, "while paused", []any{verdict.Decision, verdict.Paused, verdict.Approved}, []any{api.DecisionDeny, true, false})
		check(w.Operator().ResumeKey(t.Context(), key.Name))
		verdict = w.permit(w.as(key.Key), call)
		equal(t, "after a resume", []any{verdict.Decision, verdict.Paused}, []any{api.DecisionDeny, false})
	})
}

func TestAnOverruledApprovalIsNotCalledBack(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		for want, change := range map[string]func(relay.Credentials){
			"policy now denies": func(key relay.Credentials) { w.setPolicy(key, denyFrob) },
			"was paused": func(key relay.Credentials) {
				check(w.Operator().PauseKey(t.Context(), key.Name))
				check(w.Operator().ResumeKey(t.Context(), key.Name))
			},
			"": func(key relay.Credentials) { w.setPolicy(key, allowFrob) },
		} {
			key, hook, call := w.key(relay.KeyOptions{}), newReceiver(t, 503, 204), editableCall("frob")
			call.CallbackURL = hook.URL
			prompt := w.prompted(w.as(key.Key), call)
			check(w.act(ana, prompt, approve))
			stored := func() history.Callback {
				return must(w.Operator().Request(t.Context(), prompt.Request.ID)).Callbacks[0]
			}
			eventually(t, "the first try", func() bool { return stored().Error != "" })
			change(key)
			eventually(t, "the second try", func() bool { w.pass(time.Second); return stored().State != "queued" })
			holds(t, "the stored reason", stored().Error, want)
			equal(t, "it was sent again", len(hook.got()) == 2, want == "")
			equal(t, "next forbids it", strings.Contains(w.check(w.as(key.Key), prompt.Request.ID).Next, "do not run"), want == "was paused")
		}
	})
}
