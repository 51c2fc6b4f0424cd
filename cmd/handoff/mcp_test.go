package main

import (
	"context"
	"syscall"
	"testing"
)

func TestBridgeServesTheRelaysTools(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	for version, words := range map[string]string{legacyMCP: "older", modernMCP: "newer"} {
		a := startStdio(t, tm.relay.url, tm.credentials.Key, "mcp").client(version)
		equal(t, a.session.InitializeResult().ProtocolVersion, version)
		answer := a.start("request_human", arguments{"kind": "approval", "task": "Ship " + words, "wait_seconds": 45})

		// The relay withdraws this prompt only when its HTTP call closes.
		ctx, cancel := context.WithCancel(testContext(t))
		a.startTool(ctx, "permission_prompt", `{"tool_name":"Bash","input":{"command":"rm `+words+`"}}`)
		tm.slackPrompt("rm " + words)
		cancel()
		tm.promptSays("rm "+words, "Cancelled")

		check(t, tm.slack.Click(testContext(t), tm.slackPrompt("Ship "+words), "Approve", anaSlack))
		equal(t, answer().Status, "approved")
	}
}

func TestBridgeSurvivesARestart(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	a := startStdio(t, tm.relay.url, tm.credentials.Key, "mcp").client(legacyMCP)
	id := a.ask(arguments{"kind": "approval", "task": "Ship it"})
	waiting := a.startTool(testContext(t), "request_human", `{"kind":"approval","task":"Hold on","wait_seconds":45}`)
	tm.slackPrompt("Hold on")

	tm.relay.stop(syscall.SIGKILL)
	contains(t, waiting(), "failed: ", "HANDOFF_URL")
	contains(t, a.toolText("usage_and_upgrade", `{}`), "failed: ", "refused", "HANDOFF_URL")

	tm.restartInPlace(syscall.SIGKILL)
	equal(t, a.call("check_request", arguments{"request_id": id}).Status, "pending")
}

func TestBridgeAnswersPipedRequests(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	right, url := in.key("script").Key, in.serve().url
	for key, says := range map[string]string{right: `"plan":"pro"`, "wrong": "check HANDOFF_KEY"} {
		bridge := startStdio(t, url, key, "mcp")
		bridge.say(`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"usage_and_upgrade"}}`)
		bridge.stdin.Close()
		equal(t, bridge.exitCode(), 0)
		contains(t, bridge.stdout.String(), `"id":7`, says)
	}
}
