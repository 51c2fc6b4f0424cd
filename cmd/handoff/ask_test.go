package main

import (
	"syscall"
	"testing"

	"github.com/handoff/handoff/cmd/internal/agent/hook"
	"github.com/handoff/handoff/models/dbtest"
)

func TestAskEndsAsThePersonSays(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	sh := tm.shell()

	yes := sh.ask("Ship the release")
	tm.tapSlack("Ship the release", "Approve")
	equal(t, yes.end(), outcome{})

	no := sh.ask("Drop the database")
	tm.fillIn("Drop the database", "Deny with note", "not\x1b[2J now\n::error::")
	no.fails(exitDenied, `denied by ana: not\x1b[2J now\n::error::`)

	question := sh.ask("Which region", "--kind", "question", "--option", "eu, west", "--option", "us")
	tm.tapSlack("Which region", "eu, west")
	equal(t, question.end(), outcome{stdout: "eu, west\n"})

	captcha := sh.ask("Solve the puzzle", "--kind", "captcha", "--url", "https://example.com/login")
	tm.tapDiscord("Solve the puzzle", "Done")
	equal(t, captcha.end(), outcome{})

	ignored := sh.ask("Nobody looks", "--ttl", testTimeout.String())
	tm.ageRequests("", testTimeout)
	ignored.fails(exitUnanswered, "expired")
}

func TestAskPrintsACodeOnce(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	args := []string{"Finish signing in", "--kind", "2fa_code", "--idempotency-key", "run-7"}
	first := tm.shell().ask(args...)
	tm.fillIn("Finish signing in", "Enter code", "004 512")
	equal(t, first.end(), outcome{stdout: "004512\n"})
	tm.shell().ask(args...).fails(exitNotAsked, "already been read")
}

func TestAskThatReachesNobody(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	tm.shellWith("trial", "--plan", "free").ask("Ship").fails(exitNotAsked, "watch-only")
	shell{t, tm.relay.url + "/mcp/", "wrong"}.ask("Ship").fails(exitNotAsked, "key")

	tm.discord.CloseDMs(boDiscord)
	night := tm.shellWith("night-shift", "--route", "bo")
	got := night.ask("Plug it in", "--json").end()
	equal(t, got.code, exitNotAsked)
	contains(t, got.stderr, "nobody could be reached", "discord to bo")
	contains(t, got.stdout, `"status":"cancelled"`, `"unreachable":true`)
}

func TestAskRefusesBadInput(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	for message, flags := range map[string][]string{
		"kind must be one of":    {"--kind", "maybe"},
		"has no unit":            {"--ttl", "5"},
		"between 1s and 7d":      {"--ttl", "0"},
		"as one argument":        {"it"},
		"file name is empty":     {"--action", ""},
		"no such file":           {"--action", tm.dir + "/absent.json"},
		"must be a JSON object":  {"--action", tm.write("empty.json", "")},
		"the same key twice":     {"--action", tm.write("twice.json", `{"a":1,"a":2}`)},
		"cannot read --context":  {"--context", tm.dir + "/absent.json"},
		"hold one JSON object":   {"--context", tm.write("list.json", "[1]")},
		"cannot both read":       {"--context", "-", "--action", "-"},
		"live_view_url":          {"--live-view-url", "ftp://example.com"},
		"replaces":               {"--replaces", "absent"},
		"has 0 bytes":            {"--screenshot", tm.write("empty.png", "")},
		"is not a PNG or JPEG":   {"--screenshot", tm.write("text.png", "hello")},
		"only for kind question": {"--option", "a", "--option", "b"},
	} {
		tm.shell().ask(append([]string{"Ship"}, flags...)...).fails(exitNotAsked, message)
	}
	equal(t, len(tm.slack.Messages()), 0)
}

func TestInterruptedWaitersRetireTheirPrompts(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	for name, signal := range map[string]syscall.Signal{"int": syscall.SIGINT, "term": syscall.SIGTERM, "hup": syscall.SIGHUP} {
		ask, waiter := tm.shell().ask("ask"+name), tm.shell().hook(hook.PermissionRequest, "Bash", bashInput("hook"+name))
		tm.slackPrompt("ask" + name)
		tm.slackPrompt("hook" + name)
		equal(t, ask.stop(signal), exitUnanswered)
		equal(t, waiter.stop(signal), hook.ExitBlock)
		contains(t, waiter.stdout.String(), `"behavior":"deny"`, "interrupted")
		tm.promptSays("ask"+name, "Cancelled")
		tm.promptSays("hook"+name, "Cancelled")
	}
}

func TestWaitersRideOutRestarts(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		ask, waiter := tm.shell().ask("Ship the release"), tm.shell().hook(hook.PreToolUse, "Bash", bashInput("make deploy"))
		tm.slackPrompt("Ship the release")
		tm.slackPrompt("make deploy")
		tm.restartInPlace(syscall.SIGTERM)
		tm.tapSlack("Ship the release", "Approve")
		equal(t, ask.end(), outcome{})
		tm.restartInPlace(syscall.SIGKILL)
		tm.tapSlack("make deploy", "Approve")
		waiter.decides("allow", "Approved by ana")
	})
}

func TestAMissingKeyIsNamed(t *testing.T) {
	t.Parallel()
	const cause = "HANDOFF_KEY is not set"
	for _, settings := range []string{"", "anonymous: {enabled: false}"} {
		keyless := shell{t, newInstall(t, "", settings).serve().url, ""}
		keyless.ask("Ship").fails(exitNotAsked, cause)
		keyless.start("", "notify", "Shipped").fails(exitNotAsked, cause)
		contains(t, keyless.hook("PreToolUse", "Read", `{}`).end().stdout, `"deny"`, cause)
	}
}
