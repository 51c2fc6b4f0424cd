package main

import (
	"syscall"
	"testing"
)

func TestApprovingOnBothPlatformsIsOneVote(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "", "pair: {people: [ana, bo], slack_channel: "+room+", approvals: 2}")
	agent := tm.relay.agent(tm.key("careful", "--route", "pair").Key)
	id := agent.ask(arguments{"kind": "approval", "task": "Drop the table"})
	stale := tm.discordPrompt(anaDiscord, "Drop the table")
	tm.tapSlack("Drop the table", "Approve")
	_, err := tm.discord.Click(testContext(t), stale, "Approve", anaDiscord)
	check(t, err)
	tm.waitForSaid("already approved", 0, 1)
	equal(t, agent.call("check_request", arguments{"request_id": id}).Status, "pending")
	check(t, tm.slack.Click(testContext(t), tm.slackPrompt("Drop the table"), "Approve", boSlack))
	equal(t, agent.wait(id).Status, "approved")
}

func TestChatterIsNoneOfAQuestionsOptions(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	id := tm.agent.ask(arguments{"kind": "question", "task": "Which region", "options": []string{"eu", "us"}})
	tm.agent.delivered(id)
	check(t, tm.slack.Type(testContext(t), inThread(tm.slackPrompt("Which region"), "checking")))
	tm.discord.Type(anaDiscord, "checking", tm.discordPrompt(anaDiscord, "Which region").ID)
	tm.waitForSaid("not taken as an answer", 1, 1)
	equal(t, tm.agent.call("check_request", arguments{"request_id": id}).Status, "pending")
	check(t, tm.slack.Type(testContext(t), inThread(tm.slackPrompt("Which region"), "EU")))
	equal(t, tm.agent.wait(id).Answer, "eu")
}

func TestRepliesTypedWhileTheRelayIsDownCount(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	first, second := tm.agent.ask(arguments{"kind": "approval", "task": "Ship it"}), tm.agent.ask(arguments{"kind": "approval", "task": "Restart it"})
	tm.agent.delivered(first)
	tm.agent.delivered(second)
	tm.relay.stop(syscall.SIGKILL)

	missed := inThread(tm.slackPrompt("Ship it"), "no")
	missed.Missed = true
	check(t, tm.slack.Type(testContext(t), missed))
	tm.discord.Type(anaDiscord, "no", tm.discordPrompt(anaDiscord, "Restart it").ID)
	tm.start()
	equal(t, tm.agent.wait(first), result{ID: first, Status: "denied", AnsweredBy: "ana", AnsweredVia: "slack"})
	equal(t, tm.agent.wait(second), result{ID: second, Status: "denied", AnsweredBy: "ana", AnsweredVia: "discord"})
}
