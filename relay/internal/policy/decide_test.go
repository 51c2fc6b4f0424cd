package policy

import (
	"encoding/json"
	"strings"
	"testing"
)

// verdict writes a decision as a word, with the widest grant if it asks.
func verdict(d Decision) string {
	grants := [...]string{"none", "same", "similar", "tool"}[d.Grants]
	switch {
	case d.Invalid != "":
		return "invalid"
	case d.Outcome != Ask:
		return map[Outcome]string{Allow: "allow", Pass: "pass", Deny: "deny", Routine: "routine"}[d.Outcome]
	case d.Why == "":
		return "asks without saying why"
	case d.Always:
		return "always/" + grants
	default:
		return "ask/" + grants
	}
}

// inApp is a call in /srv/app, written as a Bash command, or as "Tool {input}".
func inApp(call string) Call {
	tool, input, _ := strings.Cut(call, " ")
	if !strings.HasPrefix(input, "{") {
		command, _ := json.Marshal(call)
		tool, input = "Bash", `{"command": `+string(command)+`}`
	}
	return Call{Tool: tool, Cwd: "/srv/app", Input: func() []byte { return []byte(input) }}
}

type verdicts map[string]string

func (v verdicts) check(t *testing.T, policy string) {
	t.Helper()
	p := parse(t, policy)
	for call, want := range v {
		if d := p.Decide(inApp(call)); verdict(d) != want {
			t.Errorf("%s\n%s: got %s (%s), want %s", policy, call, verdict(d), d.Why, want)
		}
	}
}

func TestGrantsAndReasons(t *testing.T) {
	const policy = `
tools:
  mail: {action: require_approval, grants: none, rules: [{when: has(input.bcc), action: require_approval}]}
  post: {action: require_approval, grants: same}
  refund:
    action: require_approval
    rules:
      - {when: input.amount > 5000, action: require_approval, grants: none}
      - {when: input.amount > 500, action: require_approval, reason: It is large.}`
	verdicts{
		`mail {}`: "ask/none", `mail {"bcc": 1}`: "always/none", `post {}`: "ask/same", `other {}`: "ask/tool",
		`refund {"amount": 1}`: "ask/tool", `refund {"amount": 501}`: "always/same", `refund {"amount": 5001}`: "always/none",
	}.check(t, policy)
	if got := parse(t, policy).Decide(inApp(`refund {"amount": 501}`)).Why; got != "It is large." {
		t.Errorf("why = %q", got)
	}
}

func TestARuleThatCannotBeEvaluated(t *testing.T) {
	verdicts{`a {}`: "deny", `b {}`: "always/none", `c {}`: "always/none", `d {"m": 1}`: "deny", `d {"m": 0}`: "always/none"}.check(t, `
tools:
  a: {action: deny, rules: [{when: input.n > 0, action: deny}]}
  b: {action: deny, rules: [{when: input.n > 0, action: allow}]}
  c: {action: allow, rules: [{when: input.n > 0, action: deny}]}
  d: {action: allow, rules: [{when: input.n > 0, action: deny}, {when: input.m > 0, action: deny}]}`)

	p := parse(t, `tools: {t: {rules: [{when: 'input.context.tags[0] == "x" || input.action["order"].amount > 500', action: deny}]}}`)
	for input, want := range map[string]string{
		`{}`: "pass",
		`{"context": {"tags": []}, "action": {"order": null}}`: "pass",
		`{"action": {"order": {"amount": 5}}}`:                 "pass",
		`{"action": {"order": {"amount": 620}}}`:               "deny",
		`{"action": {"order": {"amount": "620"}}}`:             "invalid",
		`{"action": {"order": {"amount": [620]}}}`:             "invalid",
		`{"action": {"order": "amount: 620"}}`:                 "invalid",
		`{"action": {"order": {"amount": 5, "Amount": 620}}}`:  "invalid",
	} {
		call := inApp("t " + input)
		call.Own = true
		if d := p.Decide(call); verdict(d) != want || want == "invalid" && (d.Outcome != Deny || !strings.Contains(d.Invalid, "action.order.amount")) {
			t.Errorf("on the relay's own tool, %s: got %+v, want %s", input, d, want)
		}
	}
}
