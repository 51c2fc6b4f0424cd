package relay_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
	"github.com/handoff/handoff/relay/receipt"
)

const refundAction = `{"body":"Sorry.\r\nAna","refund":{"amount":620,"rate":1.50}}`

func editableRefund() api.Ask {
	return api.Ask{Kind: api.KindApproval, Task: "Refund", Action: json.RawMessage(refundAction), Editable: []string{"body", "refund.amount"}}
}

// editTo is the Edit form of a prompt that showed that many edits.
func editTo(edits int, values ...string) api.Input {
	form := &api.Submission{}
	for _, value := range values {
		form.Values = append(form.Values, []string{value})
	}
	return api.Input{Action: api.ActionEdit, Edits: edits, Form: form}
}

func TestAnEditIsWhatIsApprovedSignedAndReplayed(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, ask := w.agent("default"), editableRefund()
		ask.IdempotencyKey = "refund-1"
		id, m := w.ask(agent, ask)
		equal(t, "field", refused(t, w.act(ana, m, editTo(0, "Sorry.", "lots")), api.InvalidArgument, "not a number").Field, 2)
		equal(t, "field", refused(t, w.act(ana, m, editTo(0, "Sorry.", "9007199254740993")), api.InvalidArgument, "too large").Field, 2)
		refused(t, w.act(ana, m, editTo(0, "Sorry.")), api.InvalidArgument, "does not fit")
		check(w.act(ana, m, editTo(0, "Sorry.\nAna", "580")))

		want := strings.Replace(refundAction, "620", "580", 1)
		for _, result := range []api.Result{w.check(agent, id), must(agent.Ask(t.Context(), ask))} {
			equal(t, "result", []any{result.Status, result.Edited, string(result.Action)}, []any{api.StatusApproved, true, want})
			holds(t, "next", result.Next, "action in this result")
			equal(t, "signed", must(receipt.Verify(result.Receipt, w.JWKS(), receipt.Want{})).ActionSHA256, must(receipt.HashAction([]byte(want))))
		}
		w.redrawn(m, func(r api.Request) bool {
			return string(r.Action) == want && r.Editable[0].Was == nil && *r.Editable[1].Was == "620"
		})
		equal(t, "audit", count(w.events(history.AuditFilter{}), func(e string) bool { return e == "request.edited ana chat" }), 1)

		id, m = w.ask(agent, editableRefund())
		check(w.act(ana, m, editTo(0, "Sorry.\nAna", "620.0")))
		result := w.check(agent, id)
		equal(t, "with no change", []any{result.Status, result.Edited, string(result.Action)}, []any{api.StatusApproved, false, ""})

		_, m = w.ask(agent, api.Ask{Kind: api.KindApproval, Action: ask.Action})
		refused(t, w.act(ana, m, editTo(0)), api.InvalidArgument, "not an answer")
	})
}

func TestACallbackCarriesTheEdit(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		receiver, ask := newReceiver(t, 200), editableRefund()
		ask.CallbackURL = receiver.URL
		_, m := w.ask(w.agent("default"), ask)
		check(w.act(ana, m, editTo(0, "No.", "580")))
		holds(t, "callback", string(receiver.await(t, 1)[0].body), `"action":{"body":"No.","refund":{"amount":580,"rate":1.50}},"edited":true`)
	})
}

func TestEditableMustLeadToWhatAFormHolds(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		for why, change := range map[string]func(*api.Ask){
			"leads to nothing": func(a *api.Ask) { a.Editable = []string{"refund.total"} },
			"neither":          func(a *api.Ask) { a.Editable = []string{"refund"} },
			"twice":            func(a *api.Ask) { a.Editable = []string{"body", "body"} },
			"no path":          func(a *api.Ask) { a.Editable = []string{"refund."} },
			"at most 5":        func(a *api.Ask) { a.Editable = strings.Fields("a b c d e f") },
			"needs an action":  func(a *api.Ask) { a.Action = nil },
			"only for kind":    func(a *api.Ask) { a.Kind, a.Action = api.KindManual, nil },
			"3001 characters":  func(a *api.Ask) { a.Action = json.RawMessage(`{"body":"` + strings.Repeat("é", 3001) + `"}`) },
		} {
			ask := editableRefund()
			change(&ask)
			refused(t, errOf(agent.Ask(t.Context(), ask)), api.InvalidArgument, why)
		}
	})
}

func TestAMaskIsNeverWrittenBack(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, action := w.agent("default"), `{"amount":620,"password":"hunter2hunter2"}`
		id, m := w.ask(agent, api.Ask{Kind: api.KindApproval, Action: json.RawMessage(action), Editable: []string{"amount", "password"}})
		shown := m.Request.Editable[1].Now
		equal(t, "shown in chat", shown, "‹masked›")
		equal(t, "field", refused(t, w.act(ana, m, editTo(0, "580", shown+"!")), api.InvalidArgument, "mask").Field, 2)
		check(w.act(ana, m, editTo(0, "580", shown)))
		equal(t, "action", string(w.check(agent, id).Action), strings.Replace(action, "620", "580", 1))

		action = `{"pin":4711,"command":"PGPASSWORD=letmein psql -h prod"}`
		id, m = w.ask(agent, api.Ask{Kind: api.KindApproval, Action: json.RawMessage(action), Editable: []string{"pin", "command"}})
		equal(t, "form", m.Request.Editable, []api.Editable{{Path: "pin", Now: "‹masked›"}, {Path: "command", Now: "PGPASSWORD=‹masked-2› psql -h prod"}})
		for _, command := range []string{"echo ‹masked-2›", "PGPASSWORD=‹masked-2› psql ‹masked-2›", "PGPASSWORD=‹masked› psql", "PGPASSWORD=‹masked-3› psql"} {
			equal(t, command, refused(t, w.act(ana, m, editTo(0, "‹masked›", command)), api.InvalidArgument, "mask").Field, 2)
		}
		check(w.act(ana, m, editTo(0, "‹masked›", "PGPASSWORD=‹masked-2› psql -h test")))
		equal(t, "an edit around a mask", string(w.check(agent, id).Action), strings.Replace(action, "prod", "test", 1))
	})
}

func TestNobodyApprovesAnActionThatTheyDidNotSee(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("pair")
		id, m := w.ask(agent, editableRefund())
		check(w.act(ana, m, approve))
		check(w.act(bo, m, editTo(0, "Sorry.\nAna", "9000")))
		equal(t, "votes", w.check(agent, id).Approvals, []string{"bo"})
		refused(t, w.act(bo, m, editTo(0, "Sorry.\nAna", "9000")), api.Conflict, "You have already approved this, as edited by bo. That answer was taken")
		refused(t, w.act(bo, m, editTo(0, "Sorry.\nAna", "100")), api.Conflict, "is different, and was not used")
		for _, stale := range []api.Input{approve, editTo(0, "Sorry.", "9000"), editTo(0, "Sorry.", "1"), {Action: api.ActionApprove, Edits: 2}} {
			refused(t, w.act(ana, m, stale), api.Conflict, "edited by bo")
		}
		check(w.act(ana, m, editTo(1, "Sorry.\nAna", "620")))
		result := w.check(agent, id)
		equal(t, "changed back", []any{result.Status, result.Approvals, result.Edited}, []any{api.StatusPending, []string{"ana"}, false})
		refused(t, w.act(bo, m, approve), api.Conflict, "edited by bo, ana")
		check(w.act(bo, m, api.Input{Action: api.ActionApprove, Edits: 2}))
		equal(t, "signed", must(receipt.Verify(w.check(agent, id).Receipt, w.JWKS(), receipt.Want{})).ActionSHA256, must(receipt.HashAction([]byte(refundAction))))

		id, m = w.ask(agent, editableRefund())
		check(w.act(bo, m, editTo(0, "Sorry.", "9000")))
		check(w.act(ana, m, api.Input{Action: api.ActionDeny}))
		equal(t, "a denial on the older prompt", w.check(agent, id).Status, api.StatusDenied)
	})
}

func TestAnEditIsJudgedAgain(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent := w.as(key.Key)
		id, m := w.ask(agent, editableRefund())
		shell := toolCall("Bash", `{"command":"make"}`)
		shell.AcceptsEdits = true
		prompt := w.prompted(agent, shell)
		check(w.Operator().UpdateKey(t.Context(), key.Name, relay.KeyOptions{Policy: []byte(`{"tools": {"Bash": {"action": "require_approval", "deny_commands": ["terraform destroy"]},
			"request_human": {"rules": [{"when": "input.task == 'Refund' && input.action.refund.amount > 1000", "action": "deny", "reason": "Ask finance."}]}}}`)}))

		refused(t, w.act(ana, m, editTo(0, "Sorry.", "1001")), api.InvalidArgument, "Ask finance.")
		refused(t, w.act(ana, prompt, editTo(0, "make && terraform destroy")), api.InvalidArgument, "policy denies")
		check(w.act(ana, m, approve))
		equal(t, "edited", w.check(agent, id).Edited, false)
		equal(t, "decision", w.permit(agent, shell).Decision, api.DecisionPending)
	})
}

func TestAToolCallIsEditedOnlyForACallerThatRunsTheEdit(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.as(w.key(relay.KeyOptions{Policy: []byte("tools:\n  refund: {action: require_approval, editable: [amount, absent, lines]}")}).Key)
		editable := func(call api.ToolCall, accepts bool) (paths []string) {
			call.AcceptsEdits = accepts
			for _, e := range w.prompted(agent, call).Request.Editable {
				paths = append(paths, e.Path)
			}
			return paths
		}
		equal(t, "without accepts_edits", editable(toolCall("Bash", `{"command":"make"}`), false), nil)
		equal(t, "a long command", editable(toolCall("Bash", `{"command":"`+strings.Repeat("x", 3001)+`"}`), true), nil)
		equal(t, "another tool", editable(toolCall("pay", `{"amount":1,"command":"x"}`), true), nil)
		equal(t, "the entry's", editable(toolCall("refund", `{"amount":1,"lines":[]}`), true), []string{"amount"})

		call := toolCall("Bash", `{"command":"migrate","timeout":12345678901234567890}`)
		call.AcceptsEdits = true
		check(w.act(ana, w.prompted(agent, call), editTo(0, "migrate --dry-run")))
		for range 2 {
			verdict := w.permit(agent, call)
			equal(t, "verdict", []any{verdict.Decision, verdict.Edited, string(verdict.UpdatedInput)},
				[]any{api.DecisionAllow, true, `{"command":"migrate --dry-run","timeout":12345678901234567890}`})
			holds(t, "reason", verdict.Reason, `ana edited the call, and it runs as edited: command is now "migrate --dry-run"`)
		}
		for _, event := range w.trail(history.AuditFilter{Full: true}, "") {
			equal(t, event.Event+" shows the edit", event.Summary == "migrate --dry-run", event.Event == "request.approved")
		}
		equal(t, "in the list", must(w.Operator().Requests(t.Context(), history.RequestFilter{Status: "approved"})).Requests[0].Summary, "migrate --dry-run")
		call.AcceptsEdits = false
		equal(t, "a replay that would run the original", w.permit(agent, call).Decision, api.DecisionDeny)
		w.prompted(agent, toolCall("Bash", `{"command":"migrate --dry-run"}`)) // no grant came of it
	})
}
