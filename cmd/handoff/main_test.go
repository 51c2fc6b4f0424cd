package main

import (
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		holds(t, cmd.Example, cmd.CommandPath())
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
		"give the name of one key":         {"keys", "create"},
		"See 'handoff keys revoke --help'": {"keys", "revoke", "a", "b"},
	} {
		got := handoff(t, args...)
		equal(t, got.code, exitUsage)
		equal(t, got.stdout, "")
		holds(t, got.stderr, want)
	}
}

func TestBadConfigStopsServe(t *testing.T) {
	t.Parallel()
	got := newInstall(t, "", "# kept for\nretension: 30d").try("serve")
	equal(t, got.code, exitFailure)
	holds(t, got.stderr, "config.yaml, line 2", `"retension"`, `did you mean "retention"`)
}

func TestVersion(t *testing.T) {
	t.Parallel()
	want := outcome{stdout: "handoff " + version() + "\n"}
	equal(t, handoff(t, "version"), want)
	equal(t, handoff(t, "--version"), want)
}
