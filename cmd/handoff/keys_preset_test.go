package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
)

func (in install) policyOf(name string) string {
	var shown relay.KeyDetail
	check(in.t, json.Unmarshal([]byte(in.do("keys", "show", name, "--json")), &shown))
	return strings.TrimPrefix(string(shown.Policy), "null")
}

func TestOnlyPresetNoneTakesAPresetOff(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	const entries, both = `{"default":"deny"}`, `{"extends":"coding","default":"deny"}`
	plain, extending := in.write("plain.yaml", "default: deny"), in.write("extending.yaml", "extends: coding\ndefault: deny")
	in.key("night", "--preset", "coding")
	for _, step := range []struct {
		flags           []string
		refusal, policy string
	}{
		{[]string{"--policy", plain}, "--preset coding to keep the preset, or --preset none", `{"extends":"coding"}`},
		{[]string{"--policy", plain, "--preset", "coding"}, "", both},
		{[]string{"--policy", ""}, "--preset coding to keep", both},
		{[]string{"--plan", "free"}, "", both},
		{[]string{"--policy", extending, "--preset", "none"}, "leave out the flag", both},
		{[]string{"--preset", "non"}, "use coding, or none", both},
		{[]string{"--preset", "none"}, "", entries},
		{[]string{"--preset", "none"}, "", entries},
		{[]string{"--policy", extending}, "", both},
		{[]string{"--policy", plain, "--preset", "none"}, "", entries},
		{[]string{"--policy", "", "--preset", "coding"}, "", `{"extends":"coding"}`},
		{[]string{"--preset", "none"}, "", ""},
		{[]string{"--policy", extending}, "", both},
		{[]string{"--policy", "", "--preset", "none"}, "", ""},
	} {
		got := in.try(append([]string{"keys", "update", "night"}, step.flags...)...)
		contains(t, got.stderr, step.refusal)
		if policy := in.policyOf("night"); policy != step.policy || (got.code == 0) != (step.refusal == "") {
			t.Fatalf("after %q the exit code is %d and the policy %s, want %s", step.flags, got.code, policy, step.policy)
		}
	}

	in.key("bare", "--preset", "none")
	equal(t, in.policyOf("bare"), "")
	calls := in.write("calls.jsonl", recorded("Bash", bashInput("git status")))
	contains(t, squeezed(in.do("policy", "test", calls, "--preset", "none")), "0 go through", "1 ask")
	contains(t, squeezed(in.do("policy", "test", calls, "--preset", "none", "--policy", plain)), "1 denied")
}

func TestTheReportsAdviceKeepsThePreset(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	sh := tm.shellWith("night", "--preset", "coding")
	asking := sh.hook("PreToolUse", "Bash", bashInput("frobnicate"))
	tm.tapSlack("frobnicate", "Deny")
	asking.end()

	_, advice, _ := strings.Cut(tm.do("report"), "tools:")
	_, command, _ := strings.Cut(advice, "handoff ")
	args := strings.Fields(command)
	equal(t, strings.Join(args, " "), "keys update night --policy FILE --preset coding")
	args[4] = tm.write("policy.yaml", strings.Repeat(" ", 11)+"tools:"+advice)
	tm.do(args...)
	contains(t, tm.policyOf("night"), `"extends":"coding"`, "frobnicate")
}
