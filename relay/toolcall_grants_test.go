package relay_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
)

func bash(command string) relay.ToolCall {
	return toolCall("Bash", string(must(json.Marshal(map[string]string{"command": command}))))
}

// granted has ana answer a call with a grant, and returns its prompt.
func (w *world) granted(agent *relay.Agent, call relay.ToolCall, action relay.Action) relay.Message {
	w.t.Helper()
	m := w.prompted(agent, call)
	check(w.act(ana, m, relay.Input{Action: action}))
	equal(w.t, "the call that was granted", w.permit(agent, call).Decision, relay.DecisionAllow)
	return m
}

// decides checks that each call gets that decision, and withdraws those that ask.
func (w *world) decides(agent *relay.Agent, want relay.Decision, calls ...relay.ToolCall) {
	w.t.Helper()
	for _, call := range calls {
		equal(w.t, fmt.Sprintf("%s %s in %s", call.ToolName, call.Input, call.Project), w.permit(agent, call).Decision, want)
		must(agent.Withdraw(w.t.Context(), relay.ToolCallRef{CallID: call.CallID}))
	}
}

func (w *world) coder() (relay.Credentials, *relay.Agent) {
	key := w.key(relay.KeyOptions{Preset: "coding"})
	return key, w.as(key.Key)
}

func TestAPromptTakesOnlyTheGrantsThatItOffers(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		const same, similar, tool = relay.ActionGrantSame, relay.ActionGrantSimilar, relay.ActionGrantTool
		agent := w.as(w.key(relay.KeyOptions{Policy: []byte(`{"tools": {
			"refund": {"action": "require_approval", "rules": [{"when": "input.amount > 500", "action": "require_approval"}]},
			"mail": {"action": "require_approval", "grants": "none"}, "post": {"action": "require_approval", "grants": "same"}}}`)}).Key)
		for _, c := range []struct {
			call            relay.ToolCall
			offered, others []relay.Action
		}{
			{toolCall("refund", `{"amount": 20}`), []relay.Action{same, tool}, []relay.Action{similar}},
			{toolCall("refund", `{"amount": 501}`), []relay.Action{same}, []relay.Action{similar, tool}},
			{toolCall("refund", `{}`), nil, []relay.Action{same, similar, tool}},
			{toolCall("mail", `{}`), nil, []relay.Action{same, similar, tool}},
			{toolCall("post", `{}`), []relay.Action{same}, []relay.Action{similar, tool}},
			{bash("tracker list"), []relay.Action{same, similar}, []relay.Action{tool}},
			{bash("npm publish"), []relay.Action{same}, []relay.Action{similar, tool}},
			{bash("bash < steps.txt"), []relay.Action{same}, []relay.Action{similar, tool}},
			{bash("a; b; c; d; e; f; g; h; i; j; k; l; m"), []relay.Action{same}, []relay.Action{similar, tool}},
			{bash(strings.Repeat("x", 300)), []relay.Action{same}, []relay.Action{similar, tool}},
		} {
			m := w.prompted(agent, c.call)
			equal(t, "offered for "+string(c.call.Input), m.Request.Review.Grants, c.offered)
			equal(t, "says why", m.Request.Review.Parts[0].Why != "", true)
			for _, action := range c.others {
				refused(t, w.act(ana, m, relay.Input{Action: action}), relay.InvalidArgument, "")
			}
			w.decides(agent, relay.DecisionPending, c.call)
		}
		equal(t, "grants given", w.countEvents("grant.given"), 0)
	})
}

func TestAGrantFollowsThePolicyAtEachCall(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		policy := func(grants string) relay.KeyOptions {
			return relay.KeyOptions{Policy: []byte(`{"tools": {"refund": {"action": "require_approval", ` + grants + ` "rules": [
				{"when": "input.amount > 9000", "action": "deny"},
				{"when": "input.amount > 500", "action": "require_approval", "reason": "This is a large refund."}]}}}`)}
		}
		refund := func(amount string) relay.ToolCall { return toolCall("refund", `{"amount": `+amount+`}`) }
		key := w.key(policy(""))
		agent := w.as(key.Key)
		w.granted(agent, refund("20"), relay.ActionGrantTool)
		w.decides(agent, relay.DecisionAllow, refund("30"))
		w.decides(agent, relay.DecisionPending, refund("501"), refund(`"30"`))
		w.decides(agent, relay.DecisionDeny, refund("90000"))

		m := w.granted(agent, refund("501"), relay.ActionGrantSame)
		holds(t, "why", m.Request.Review.Parts[0].Why, "This is a large refund.")
		check(w.UpdateKey(t.Context(), key.Name, policy(`"grants": "same",`)))
		w.decides(w.as(key.Key), relay.DecisionAllow, refund("501"))
		w.decides(w.as(key.Key), relay.DecisionPending, refund("30"))
		check(w.UpdateKey(t.Context(), key.Name, policy(`"grants": "none",`)))
		w.decides(w.as(key.Key), relay.DecisionPending, refund("501"), refund("30"))

		check(w.UpdateKey(t.Context(), key.Name, policy("")))
		w.decides(w.as(key.Key), relay.DecisionAllow, refund("30"))
		w.pass(relay.GrantToolFor)
		w.decides(w.as(key.Key), relay.DecisionPending, refund("30"))
	})
}

func TestLeavingTheSandboxNeedsItsOwnGrant(t *testing.T) {
	each(t, func(_ *testing.T, w *world) {
		agent := w.agent("default")
		unconfined := func(command string) relay.ToolCall {
			return toolCall("Bash", `{"command": "`+command+`", "dangerouslyDisableSandbox": true}`)
		}
		w.granted(agent, bash("tracker list"), relay.ActionGrantSame)
		w.granted(agent, bash("tracker list --mine"), relay.ActionGrantSimilar)
		w.decides(agent, relay.DecisionAllow, toolCall("Bash", `{"command": "tracker list", "timeout": 5, "dangerouslyDisableSandbox": false}`))
		w.decides(agent, relay.DecisionPending, unconfined("tracker list"), unconfined("tracker list --open"))
		w.granted(agent, unconfined("tracker list"), relay.ActionGrantSame)
		w.decides(agent, relay.DecisionAllow, unconfined("tracker list"))
	})
}

func TestGrantsForSimilarCallsAddUp(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key, agent := w.coder()
		both := func() relay.ToolCall { return bash("go build ./... && tracker list --mine && mailer send -q") }
		in := func(cwd, project string) relay.ToolCall {
			call := bash("tracker list")
			call.Cwd, call.Project = cwd, project
			return call
		}
		tracker := w.granted(agent, bash("tracker list --open && go vet"), relay.ActionGrantSimilar)
		equal(t, "named", tracker.Request.Review.Needs, []string{"run tracker list"})
		equal(t, "its row", w.GrantCovers(t.Context()), []string{"similar Bash calls in /srv/app: run tracker list"})
		w.redrawn(tracker, func(r relay.Request) bool { return r.Grant != nil && r.Grant.Similar && r.Grant.Active })
		w.decides(agent, relay.DecisionAllow, in("/srv/app", ""), in("/srv/app/web", "/srv/app/"))
		w.decides(agent, relay.DecisionPending, both(), bash("tracker close 7"), bash("tracker list > ~/.bashrc"), in("/srv/app", "/srv"), in("", ""))
		_, other := w.coder()
		w.decides(other, relay.DecisionPending, bash("tracker list"))

		equal(t, "what still needs a person", w.prompted(agent, both()).Request.Review.Parts[0].Text, "mailer send -q")

		w.pass(time.Hour)
		mailer := w.granted(agent, bash("mailer send"), relay.ActionGrantSimilar)
		holds(t, "reason", w.permit(agent, both()).Reason, "Allowed by ana until")
		uses := func(m relay.Message) int {
			return count(w.events(relay.AuditFilter{RequestID: m.Request.ID}), func(e string) bool { return strings.HasPrefix(e, "grant.used") })
		}
		equal(t, "uses audited", []int{uses(tracker), uses(mailer)}, []int{3, 1})

		w.pass(relay.GrantSimilarFor - time.Hour)
		w.decides(agent, relay.DecisionPending, both())
		w.decides(agent, relay.DecisionAllow, bash("mailer send -q"))
		check(w.act(ana, mailer, relay.Input{Action: relay.ActionRevoke}))
		w.granted(agent, both(), relay.ActionGrantSimilar)
		w.decides(agent, relay.DecisionAllow, bash("mailer send"))
		check(w.PauseKey(t.Context(), key.Name))
		check(w.ResumeKey(t.Context(), key.Name))
		w.decides(agent, relay.DecisionPending, bash("mailer send"))
	})
}

func TestSimilarCallsCanBeInlineCodeOrAFolder(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		_, agent := w.coder()
		read := func(file string) relay.ToolCall { return toolCall("Read", `{"file_path": "`+file+`"}`) }
		equal(t, "warned", w.granted(agent, bash(`python -c "print(1)"`), relay.ActionGrantSimilar).Request.Review.AnyCode, true)
		equal(t, "warned of a folder", w.granted(agent, read("/srv/lib/a.go"), relay.ActionGrantSimilar).Request.Review.AnyCode, false)
		w.decides(agent, relay.DecisionAllow, bash(`python -c "print(2)"`), read("/srv/lib/b.go"), read("/srv/lib/x/c.go"))
		w.decides(agent, relay.DecisionPending, bash(`python -c "print(2)"; npm publish`), read("/srv/library/a.go"), read("/srv/lib/../db/a.go"),
			read("/srv/lib/.env"), toolCall("Write", `{"file_path": "/srv/lib/a.go", "content": ""}`))
	})
}

func TestAllowToolFromFormat1CoversNoDangerousCommand(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, call := w.agent("default"), bash("npm publish")
		m := w.prompted(agent, call)
		check(w.AsInFormat1(t.Context(), m.Request.ID))
		check(w.act(ana, m, relay.Input{Action: relay.ActionGrantTool}))
		w.decides(agent, relay.DecisionAllow, call, bash("make build"))
		w.decides(agent, relay.DecisionPending, bash("npm publish"), bash(`eval "$CMD"`),
			toolCall("Bash", `{"command": "make build", "dangerouslyDisableSandbox": true}`))
	})
}

func TestAPresetKeepsTheKeysEntries(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		from := func(source relay.Source) relay.ToolCall {
			call := bash("go test ./...")
			call.Source = source
			return call
		}
		entries := []byte(`{"tools": {"Bash": {"deny_commands": ["tracker"]}}}`)
		updated := w.key(relay.KeyOptions{Policy: entries})
		check(w.UpdateKey(t.Context(), updated.Name, relay.KeyOptions{Preset: "coding"}))
		refused(t, w.UpdateKey(t.Context(), updated.Name, relay.KeyOptions{Preset: "cooking"}), relay.InvalidArgument, "cooking")
		for _, key := range []relay.Credentials{updated, w.key(relay.KeyOptions{Policy: entries, Preset: "coding"})} {
			agent := w.as(key.Key)
			w.decides(agent, relay.DecisionNone, from(relay.SourcePreToolUse))
			w.decides(agent, relay.DecisionAllow, from(relay.SourceGate), from(relay.SourcePermissionRequest))
			w.decides(agent, relay.DecisionDeny, bash("tracker list"))
		}
	})
}

func TestAGrantForTheSameCallIgnoresJSONEscapes(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		_, agent := w.coder()
		for _, c := range []struct{ tool, escaped, plain, covers string }{
			{"Bash", `{"description": "Plan", "command": "ls \u0026\u0026 terraform plan"}`, `{"command": "ls && terraform plan"}`, ": ls && terraform plan"},
			{"mail", `{"to": "Zo\u00eb \/ R\u0026D"}`, `{"to":"Zoë / R&D"}`, `: {"to":"Zoë / R&D"}`},
		} {
			w.granted(agent, toolCall(c.tool, c.escaped), relay.ActionGrantSame)
			w.decides(agent, relay.DecisionAllow, toolCall(c.tool, c.plain))
			holds(t, "what it covers", strings.Join(w.GrantCovers(t.Context()), "\n"), c.covers)
		}
	})
}
