package policy

import (
	"fmt"
	"strings"
	"testing"
)

const yamlSample = `# The night shift.
---
version: 1
description: [anything]
tools:
  drop: &never
    action: deny
    reason: >-
      Ask the
      database team.
  truncate: *never
  delete:
    <<: *never
    action: require_approval
  mail: {rate_limit: {max: 10, window: 60}}
`

func TestYAMLAsPeopleSaveIt(t *testing.T) {
	for _, text := range []string{yamlSample, "\ufeff" + strings.ReplaceAll(yamlSample, "\n", "\r\n"), strings.ReplaceAll(yamlSample, "  ", "\u00a0\u00a0")} {
		stored := parse(t, text).Text()
		verdicts{`drop {}`: "deny", `truncate {}`: "deny", `delete {}`: "ask/tool", `mail {}`: "pass"}.check(t, stored)
		if got := decide(parse(t, stored), "delete", `{}`).Why; got != "Ask the database team." {
			t.Errorf("why = %q", got)
		}
	}
}

func TestAMistakeInYAMLIsRefusedWithItsLine(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("description:\n- &a0 [x, x]\n")
	for i := range 60 {
		fmt.Fprintf(&bomb, "- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	const tool = "tools:\n  t:\n    "
	for text, want := range map[string]string{
		"# nothing\n":               "is empty",
		"allow":                     "line 1: the file must be an object",
		"\nextends: code":           `line 2: extends is "code"`,
		tool + "acton: deny":        "line 3: tools.t.acton is not a known key",
		tool + "action: no":         `line 3: tools.t.action is "no"`,
		tool + "action:":            "line 3: action has no value",
		tool + "grants: all":        "line 3: tools.t.grants is",
		tool + "ask_commands: make": "line 3: tools.t.ask_commands must be a list",
		tool + "deny_commands:\n    - ls\n    - rm *":                  "line 5: tools.t.deny_commands.1 is not the start",
		tool + "action: deny\n    action: allow":                       "line 4: tools.t.action is there twice",
		tool + "rules:\n    - action: deny\n      when: !has(input.a)": "line 5: YAML reads a value that starts with ! as a tag",
		tool + "action: 'deny":                                         "line 3: the file is not YAML",
		"tools:\n\tt: {}":                                              "line 2: the file is not YAML",
		"tools:\n  t:\n":                                               "line 2: tools.t must be an object",
		"tools:\n  t: *other":                                          "line 2: this alias has no anchor",
		"tools: &a\n  t: *a":                                           "line 2: this alias has no anchor",
		"default: deny\n---\ndefault: allow":                           "line 3: a second YAML document",
		"\ndescription: caf\xe9":                                       "line 2: the file is not UTF-8",
		bomb.String():                                                  "use fewer aliases",
		"tools: " + strings.Repeat("[", 20_000):                        "nested more deeply",
		strings.Repeat("- ", 2000):                                     "nested more deeply",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnEntryThatCanNeverMatchIsRefusedUnlessStored(t *testing.T) {
	withEntry := func(name string) []byte { return fmt.Appendf(nil, "{\"tools\": {\n%q: {}}}", name) }
	for name, fix := range map[string]string{
		"Bash(npm publish:*)": "deny_commands", "Bash:*": "deny_commands", "Bash git push": "deny_commands", "Read(./.env)": `"Read", with a rule`,
		"Write|Edit": "one entry for each", "Write, Edit": "one entry for each", "mcp__shop__refund(*)": "name alone",
		"mcp__shop__.*": `"mcp__shop__*"`, "mcp__shop": `"mcp__shop__*"`, ".*": `"*"`, "^Bash$": `"Bash"`, "Notebook.*": `"Notebook*"`,
	} {
		_, err := Parse(withEntry(name))
		if err == nil || !strings.Contains(err.Error(), "line 2: tools."+name) || !strings.Contains(err.Error(), fix) {
			t.Fatalf("%s: got %v, want %s", name, err, fix)
		}
		if p, loadErr := Load(withEntry(name)); loadErr != nil || len(p.Warnings()) != 1 || p.Warnings()[0] != err.Error() {
			t.Errorf("%s, stored: got %v, %v", name, p.Warnings(), loadErr)
		}
	}
	for _, name := range []string{"github.*", "mcp__shop__*", "mcp__my_shop__get_order", "mcp__*", "*", "files/read", "Read file", "shop:refund"} {
		parse(t, string(withEntry(name)))
	}
}

func TestWhatTheFirstReleaseAcceptedStillLoads(t *testing.T) {
	for _, text := range []string{
		"null", `{"tools": null}`, `{"tools": {"t": {"action": null, "rules": [{"when": "input.xs.exists(cwd, cwd == 1)", "action": "deny"}]}}}`,
		`{"tools": {"Bash": {"allow_commands": [" git\tstatus\n", "git 'a;b' \"c d\"", "./run.sh --x=y", "git show HEAD~1", "sh -c", "sudo", "''", "echo \"a\\\\b\"", "echo a#b ] } !"]}}}`,
	} {
		if _, err := Load([]byte(text)); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestWithPresetKeepsTheEntries(t *testing.T) {
	for text, want := range map[string]string{"": "ask/similar", "{ }": "ask/similar", "extends: coding": "ask/similar", yamlSample: "deny", `{"tools": {"drop": {"action": "deny"}}}`: "deny"} {
		extended, err := withPreset([]byte(text), "coding")
		if err != nil {
			t.Fatal(err)
		}
		verdicts{`drop {}`: want, `TodoWrite {}`: "routine"}.check(t, string(extended))
	}
	if _, err := withPreset(nil, "cooking"); err == nil {
		t.Error("an unknown preset was accepted")
	}
}
