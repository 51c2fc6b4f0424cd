package main

import (
	"net/http"
	"syscall"
	"testing"
)

func eachOutage(t *testing.T, test func(t *testing.T, tm *team, database *cable, outage cableState)) {
	t.Parallel()
	for name, outage := range map[string]cableState{"cut": cut, "silent": silent} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database := newCable(t)
			test(t, newTeam(t, database.url), database, outage)
		})
	}
}

func TestADatabaseOutageLosesNothing(t *testing.T) {
	eachOutage(t, func(t *testing.T, tm *team, database *cable, outage cableState) {
		ids := map[string]string{}
		for _, task := range []string{"slackclick", "discordclick", "slacktext", "discordtext"} {
			ids[task] = tm.agent.ask(arguments{"kind": "approval", "task": task})
			tm.agent.delivered(ids[task])
		}
		script := tm.shell().ask("Ship the release")
		waiting := tm.agent.start("request_human", arguments{"kind": "approval", "task": "Restart the queue", "wait_seconds": 45})
		tm.slackPrompt("Ship the release")
		tm.slackPrompt("Restart the queue")

		database.set(outage)
		tm.discord.Type(anaDiscord, "no", tm.discordPrompt(anaDiscord, "discordtext").ID)
		unacknowledged := make(chan error)
		reply := inThread(tm.slackPrompt("slacktext"), "no")
		go func() { unacknowledged <- tm.slack.Type(t.Context(), reply) }()
		tm.tapDiscord("discordclick", "Approve")
		tm.tapSlack("slackclick", "Approve")
		tm.relay.waitForReadiness(http.StatusServiceUnavailable)
		get(t, tm.relay.url+"/healthz")
		tm.waitForSaid("try again", 1, 2) // Discord also answers the typed reply
		equal(t, <-unacknowledged != nil, true)

		database.set(sound)
		tm.relay.waitForReadiness(http.StatusOK)
		equal(t, tm.agent.call("check_request", arguments{"request_id": ids["slackclick"]}).Status, "pending")
		tm.tapSlack("slackclick", "Approve")
		tm.tapDiscord("discordclick", "Approve")
		tm.tapSlack("Ship the release", "Approve")
		tm.tapSlack("Restart the queue", "Deny")
		equal(t, tm.agent.wait(waiting().ID).Status, "denied") // a slow outage can outlast one wait
		equal(t, script.end().code, 0)
		for task, want := range map[string]string{"slackclick": "approved", "discordclick": "approved", "slacktext": "denied", "discordtext": "denied"} {
			equal(t, task+" "+tm.agent.wait(ids[task]).Status, task+" "+want)
		}

		// Sending and the sweep have come back too.
		tm.agent.ask(arguments{"kind": "approval", "task": "Hurry up"})
		tm.slackPrompt("Hurry up")
		tm.expireRequests(database.url)
		tm.promptSays("Hurry up", "Expired")
	})
}

func TestWaitsAndShutdownEndDuringAnOutage(t *testing.T) {
	eachOutage(t, func(t *testing.T, tm *team, database *cable, outage cableState) {
		long := tm.agent.start("request_human", arguments{"kind": "approval", "task": "Ship the release", "wait_seconds": 45})
		tm.slackPrompt("Ship the release")
		short := tm.agent.start("request_human", arguments{"kind": "approval", "task": "Restart the queue", "wait_seconds": 2})
		tm.slackPrompt("Restart the queue")

		database.set(outage)
		refused := make(chan error)
		go func() {
			_, err := rest(testContext(t), tm.relay.url, "a key that has to be looked up", "usage_and_upgrade", nil)
			refused <- err
		}()
		equal(t, short().Status, "pending")
		equal(t, tm.relay.stop(syscall.SIGTERM), 0)
		equal(t, long().Status, "pending")
		equal(t, <-refused != nil, true)
	})
}
