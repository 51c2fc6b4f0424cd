package main

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		contains(t, cmd.Example, cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand())
}

func TestBadCommandLines(t *testing.T) {
	t.Parallel()
	for want, args := range map[string][]string{
		"Did you mean this?\n\tserve":      {"serv"},
		`unknown command "make"`:           {"keys", "make"},
		"unknown flag: --port":             {"serve", "--port", "80"},
		"say what to change":               {"keys", "update", "a"},
		"a key always has a plan":          {"keys", "update", "a", "--plan", ""},
		"a key always has a route":         {"keys", "update", "a", "--route", ""},
		`"5" has no unit`:                  {"keys", "rotate", "a", "--grace", "5"},
		"one new file":                     {"backup"},
		"name one shell":                   {"completion", "csh"},
		"give the name of one key":         {"keys", "create"},
		"See 'handoff keys revoke --help'": {"keys", "revoke", "a", "b"},
	} {
		got := handoff(t, args...)
		equal(t, got.code, exitUsage)
		equal(t, got.stdout, "")
		contains(t, got.stderr, want)
	}
}

func TestBadConfigStopsServe(t *testing.T) {
	t.Parallel()
	got := newInstall(t, "", "# kept for\nretension: 30d").try("serve")
	equal(t, got.code, exitFailure)
	contains(t, got.stderr, "config.yaml, line 2", `"retension"`, `did you mean "retention"`)
}

func TestUnworkableTeamStopsServe(t *testing.T) {
	t.Parallel()
	const start = "email: {smtp_url: 'smtp://127.0.0.1:1', from: a@example.com}\npeople:\n  ana: {email: ana@example.com}\n"
	for _, tc := range []struct{ rest, where, fix string }{
		{"  bo: {email: ana@example.com}", "line 4: people.bo.email", "give each id to one name"},
		{"routes:\n  a: {people: [ana], approvals: 2}", "line 5: routes.a.approvals", "or lower approvals"},
		{"routes:\n  a: {people: [ana], escalate: {after: 1m, to: b}}", "line 5: routes.a.escalate.to", "add it under routes"},
		{"routes:\n  a: {people: [ana], escalate: {after: 1m, to: b}}\n  b: {people: [ana], escalate: {after: 1m, to: a}}",
			"line 5: routes.a.escalate.to", "(a -> b -> a); remove escalate"},
	} {
		got := newInstall(t, "", start+tc.rest).try("serve")
		equal(t, got.code, exitFailure)
		contains(t, got.stderr, "config.yaml, "+tc.where, tc.fix)
	}
}

func TestVersion(t *testing.T) {
	t.Parallel()
	want := outcome{stdout: "handoff " + version() + "\n"}
	equal(t, handoff(t, "version"), want)
	equal(t, handoff(t, "--version"), want)
}
