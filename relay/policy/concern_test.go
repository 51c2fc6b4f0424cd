package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/policy/coding"
)

func partsOf(t *testing.T, concerns []Concern) string {
	t.Helper()
	var parts []string
	for _, c := range concerns {
		if c.Why == "" {
			t.Errorf("%q has no reason", c.Part)
		}
		parts = append(parts, c.Part)
	}
	return strings.Join(parts, " | ")
}

func TestEveryPartThatNeedsAPersonIsNamedTheGravestFirst(t *testing.T) {
	const preset, rule = "extends: coding\n", `tools: {Bash: {rules: [{when: '%s', action: %s}]}}`
	for _, c := range []struct{ policy, call, want string }{
		{preset, "sudo apt-get install jq\ngo vet ./...\ngit push --force\nrm -rf ~/Documents", "sudo apt-get install jq | git push --force | rm -rf ~/Documents"},
		{preset, "tracker list; $CMD; git push -f; tracker list", "git push -f | $CMD | tracker list"},
		{preset, "sudo a; sudo b; sudo c; rm -rf ~", "sudo a | rm -rf ~ | sudo b | sudo c"},
		{preset, "go vet ./...", ""},
		{"default: require_approval", "ls; rm -rf ~", "rm -rf ~ | ls"},
		{"tools: {Bash: {ask_commands: [make, npm]}}", "make a; ls; npm b", "make a | npm b"},
		{"tools: {Bash: {action: allow, deny_commands: [git push]}}", "ls; git $A; git $B", "git $A | git $B"},
		{preset + fmt.Sprintf(rule, `input.command.contains("prod")`, "require_approval"), "ls prod; tracker list; git push -f", " | git push -f | tracker list"},
		{preset + fmt.Sprintf(rule, "input.missing > 1", "allow"), "ls; git push -f", " | git push -f"},
		{preset + fmt.Sprintf(rule, "true", "allow"), "git push -f", ""},
	} {
		if got := partsOf(t, parse(t, c.policy).Decide(inApp(c.call)).Concerns(false, nil)); got != c.want {
			t.Errorf("%s\n%s: got %q, want %q", c.policy, c.call, got, c.want)
		}
	}
}

func TestAPartThatPassesIsNamedOnlyWhereItAsks(t *testing.T) {
	d := parse(t, "tools: {Bash: {ask_commands: [make], allow_commands: [pwd]}}").Decide(inApp("ls; pwd; make a"))
	if got := partsOf(t, d.Concerns(true, nil)); got != "make a | ls" {
		t.Errorf("got %q", got)
	}
}

func TestAGrantedPartIsNotNamed(t *testing.T) {
	d := parse(t, "extends: coding").Decide(inApp("tracker list; mailer send; pager call"))
	granted := func(needs []coding.Need) bool { return needs[0].Name == "mailer send" }
	if got := partsOf(t, d.Concerns(false, granted)); got != "tracker list | pager call" {
		t.Errorf("got %q", got)
	}
}

func TestEveryPathOfAPatchThatNeedsAPersonIsNamed(t *testing.T) {
	call := inApp(`Edit {"file_path": "/etc/hosts"}`)
	call.Paths = []string{"/srv/app/main.go", "/srv/app/.claude/settings.json", "/etc/passwd"}
	for policy, want := range map[string][]string{
		"extends: coding": {"/etc/hosts", "/etc/passwd", "/srv/app/.claude/settings.json"},
		`tools: {Edit: {action: allow, rules: [{when: 'inside(input.file_path, "/etc")', action: require_approval}]}}`: {"/etc/hosts", "/etc/passwd"},
		"default: require_approval": {"/etc/hosts", "/etc/passwd", "/srv/app/.claude/settings.json", "/srv/app/main.go"},
	} {
		got := strings.Split(partsOf(t, parse(t, policy).Decide(call).Concerns(false, nil)), " | ")
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", policy, got)
		}
	}
}
