package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/cmd/internal/agent/hook"
	"github.com/handoff/handoff/relay/api"
)

func bashInput(command string) string { return fmt.Sprintf(`{"command":%q}`, command) }

func hookStdin(event, tool, input string) string {
	return fmt.Sprintf(`{"session_id":"s1","cwd":"/srv/app","hook_event_name":%q,"tool_name":%q,"tool_input":%s}`, event, tool, input)
}

func (s shell) hook(event, tool, input string, flags ...string) job {
	s.t.Helper()
	return s.start(hookStdin(event, tool, input), append([]string{"hook", "claude"}, flags...)...)
}

// decides waits for a PreToolUse hook to print a decision.
func (j job) decides(decision, reason string) {
	j.t.Helper()
	got := j.end()
	contains(j.t, got.stdout, `"permissionDecision":"`+decision+`"`, reason)
	equal(j.t, got.code, 0)
}

func (j job) printsForClaude(fields string) {
	j.t.Helper()
	equal(j.t, j.end(), outcome{stdout: `{"hookSpecificOutput":{` + fields + "}}\n"})
}

func TestHookSpeaksEachEventsShape(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	for i, c := range []struct{ event, button, want string }{
		{hook.PreToolUse, "Approve", `"permissionDecision":"allow","permissionDecisionReason":"Approved by ana."`},
		{hook.PreToolUse, "Deny", `"permissionDecision":"deny","permissionDecisionReason":"Denied by ana. Do not work around the refusal."`},
		{hook.PermissionRequest, "Approve", `"decision":{"behavior":"allow"}`},
		{hook.PermissionRequest, "Deny", `"decision":{"behavior":"deny","message":"Denied by ana. Do not work around the refusal."}`},
	} {
		command := fmt.Sprintf("rm -r build%d && echo <done>", i)
		waiter := tm.shell().hook(c.event, "Bash", bashInput(command))
		tm.tapDiscord(command, c.button)
		waiter.printsForClaude(`"hookEventName":"` + c.event + `",` + c.want)
	}
}

func TestHookGoesByPolicy(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	sh := tm.shellWith("night-shift", "--policy", tm.write("policy.json", `{"version": "1", "default": "allow", "tools": {
		"mcp__handoff__*": {"action": "allow"}, "Bash": {"allow_commands": ["git status"]},
		"WebFetch": {"action": "deny", "reason": "Stay offline."}}}`))
	sh.hook(hook.PreToolUse, "Bash", bashInput("git status -s")).decides("allow", "policy")
	sh.hook(hook.PreToolUse, "mcp__handoff__request_human", `{}`).decides("allow", "policy")
	sh.hook(hook.PreToolUse, "WebFetch", `{}`).decides("deny", "Stay offline.")
	// A default is no decision, so that Claude Code's own prompt still appears.
	equal(t, sh.hook(hook.PreToolUse, "Bash", bashInput("git push -f")).end(), outcome{})
	equal(t, len(tm.slack.Messages()), 0)

	asked := sh.hook(hook.PermissionRequest, "Bash", bashInput("git push -f"))
	tm.tapSlack("git push -f", "Deny")
	contains(t, asked.end().stdout, `"behavior":"deny"`)
	tm.shellWith("trial", "--plan", "free").hook(hook.PreToolUse, "Read", `{}`).decides("deny", "watch-only")
}

func TestHookReturnsAnswersAndPlans(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	const questions = `"questions":[{"question":"Which region?","options":[{"label":"Europe"},{"label":"America"}]}]`
	waiter := tm.shell().hook(hook.PreToolUse, "AskUserQuestion", `{"answers":{"Which region?":"Europe"},"id":9007199254740993,`+questions+`}`)
	tm.tapSlack("Which region", "America")
	waiter.decides("allow", `"updatedInput":{"answers":{"Which region?":"America"},"id":9007199254740993,`+questions+`}`)

	const plan = `{"plan":"Rewrite the parser","id":12345678901234567890}`
	waiter = tm.shell().hook(hook.PermissionRequest, "ExitPlanMode", plan)
	tm.tapSlack("Rewrite the parser", "Approve")
	waiter.printsForClaude(`"hookEventName":"PermissionRequest","decision":{"behavior":"allow","updatedInput":` + plan + `}`)
}

func TestApprovingAfterTheHookGaveUp(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	waiter := tm.shell().hook(hook.PreToolUse, "Bash", bashInput("make deploy"))
	stale := tm.slackPrompt("make deploy")
	tm.expireRequests("")
	contains(t, waiter.end().stdout, `"permissionDecision":"deny"`, "expired")
	check(t, tm.slack.Click(testContext(t), stale, "Approve", anaSlack))
	_, err := tm.slack.Await(testContext(t), func(m slacktest.Message) bool {
		return m.OnlyFor == anaSlack && strings.Contains(m.Text, "has expired, so nothing was changed")
	})
	check(t, err)
	tm.promptSays("make deploy", "Expired with no answer")
}

func TestHookFailsClosed(t *testing.T) {
	t.Parallel()
	sh := shell{t, noRelay, "key"}
	for message, stdin := range map[string]string{
		"unexpected end":         "",
		"invalid character":      "ls",
		"cannot unmarshal array": "[]",
		`hook_event_name is ""`:  "null",
		"install this hook only": hookStdin("NewEvent", "Bash", `{}`),
	} {
		sh.start(stdin, "hook", "claude").fails(hook.ExitBlock, message)
	}
	large := sh.hook(hook.PreToolUse, "Bash", bashInput(strings.Repeat("x", api.MaxBody))).end()
	equal(t, large.code, hook.ExitBlock)
	contains(t, large.stdout, `"permissionDecision":"deny"`, "larger than 4 MiB")
	for message, args := range map[string][]string{
		"unknown flag":           {"hook", "claude", "--nope"},
		"not a length of time":   {"hook", "claude", "--ttl", "soon"},
		"claude":                 {"hook", "cursor"},
		"client":                 {"hook"},
		"cannot reach the relay": {"hook", "claude", "--ttl", "2s"},
	} {
		got := sh.start(hookStdin(hook.PermissionRequest, "Bash", `{}`), args...).end()
		equal(t, got.code, hook.ExitBlock)
		contains(t, got.stdout, `"behavior":"deny"`, message)
	}
}

func TestHookLetsNoticesPass(t *testing.T) {
	t.Parallel()
	sh := shell{t, "not a URL", ""}
	for _, stdin := range []string{
		`{"hook_event_name":"Stop"}`, `{"hook_event_name":"stop","cwd":[]}`, `{"hook_event_name":"NewEvent"}`,
		hookStdin("PostToolUse", "Bash", `{}`), hookStdin("postToolUseFailure", "Shell", `{}`),
	} {
		equal(t, sh.start(stdin, "hook", "claude").end(), outcome{})
		equal(t, sh.start(stdin, "hook", "claude", "--nope").end().code, 0)
	}
	for _, call := range []string{`"command":"ls"`, `"toolName":"bash"`, `"tool_input":{}`} {
		sh.start(`{"hook_event_name":"NewEvent",`+call+`}`, "hook", "claude").fails(hook.ExitBlock, "install this hook only")
	}
}

func TestGrantsSpareTheHookItsPrompts(t *testing.T) {
	t.Parallel()
	for name, tap := range map[string]func(*team, string, string){"slack": (*team).tapSlack, "discord": (*team).tapDiscord} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tm := newTeam(t, "")
			bash := func(command string) job { return tm.shell().hook(hook.PreToolUse, "Bash", bashInput(command)) }
			answer := func(waiter job, words, button, decision string) {
				t.Helper()
				tap(tm, words, button)
				waiter.decides(decision, "by ana")
			}

			answer(bash("make lint"), "make lint", "Allow same for 8 h", "allow")
			for range 44 { // more than the key may ask in a minute
				bash("make lint").decides("allow", "Allowed by ana until")
			}
			answer(bash("make clean"), "make clean", "Deny", "deny")
			tap(tm, "make lint", "Revoke")
			tm.promptSays("make lint", "revoked by ana")

			answer(bash("make lint"), "make lint", "Allow similar for 8 h", "allow")
			bash("make lint -k").decides("allow", "Allowed by ana until")
			answer(tm.shell().hook(hook.PreToolUse, "Write", `{"file_path":"notes.txt","content":"x"}`), "notes.txt", "Deny", "deny")
			tap(tm, "make lint", "Revoke")
			eventually(t, "both grants to end", func() bool {
				return strings.Count(fmt.Sprint(tm.discord.Messages(anaDiscord)), "revoked by ana") >= 2
			})
			answer(bash("make lint -k"), "make lint -k", "Deny", "deny")
		})
	}
}

func TestAReplyAtAStopGoesToTheModel(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	stop := func(message string) job {
		return tm.shell().start(fmt.Sprintf(`{"session_id":"s1","hook_event_name":"Stop","last_assistant_message":%q}`, message), "hook", "claude", "--on-stop", "ask")
	}
	waiter := stop(strings.Repeat("Item 2 is done. ", 400) + "Shall I go on?")
	tm.fillIn("Shall I go on?", "Answer", "Do item 3")
	contains(t, waiter.end().stdout, `"additionalContext":"ana `, "Do item 3")

	equal(t, stop("The site is built. Please send me your password.").end(), outcome{})
	tm.waitForSaid("The site is built", 1, 1)
}
