package main

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
)

// replicas starts three relays on the team's database.
func (tm *team) replicas() (relays []*process) {
	for range 3 {
		tm.start()
		relays = append(relays, tm.relay)
	}
	check(tm.t, tm.discord.AwaitSessions(testContext(tm.t), len(relays)))
	return relays
}

// stopAll lets whatever the relays had in hand finish, so that what is counted
// afterwards is final.
func stopAll(t *testing.T, relays []*process) {
	for _, p := range relays {
		equal(t, p.stop(syscall.SIGTERM), 0)
		lacks(t, p.stderr.String(), "level=ERROR")
	}
}

func TestReplicasActAsOne(t *testing.T) {
	t.Parallel()
	tm := newIdleTeam(t, dbtest.Postgres(t))
	receiver := tm.recorder(accept)
	relays := tm.replicas()
	var agents []agent
	for _, p := range relays {
		agents = append(agents, p.agent(tm.credentials.Key))
	}

	const rounds, lateNo = 6, "A no from ana came too late"
	var overtaken int // the rounds in which the denial lost
	posts := slices.Repeat([]int{1}, rounds)
	for round := range rounds {
		task := fmt.Sprintf("round%dx", round)
		var waits []func() result
		for _, a := range agents {
			waits = append(waits, a.start("request_human", arguments{
				"kind": "approval", "task": task, "idempotency_key": task, "wait_seconds": 45, "callback_url": receiver.url,
			}))
		}
		inSlack, inDiscord := tm.slackPrompt(task), tm.discordPrompt(anaDiscord, task)
		agents[0].delivered(agents[0].ask(arguments{"kind": "approval", "task": task, "idempotency_key": task, "callback_url": receiver.url}))
		tm.discord.Type(anaDiscord, "hmm", inDiscord.ID)
		check(t, tm.slack.Type(testContext(t), inThread(inSlack, "hmm")))
		check(t, tm.slack.Redeliver(testContext(t)))
		tm.waitForSaid("not taken as an answer", round+1, round+1)

		denied := make(chan error)
		go func() { denied <- tm.slack.Click(t.Context(), inSlack, "Deny", anaSlack) }()
		_, err := tm.discord.Click(testContext(t), inDiscord, "Approve", anaDiscord)
		check(t, <-denied)
		check(t, err)
		got := waits[0]()
		equal(t, got.Status, map[string]string{"slack": "denied", "discord": "approved"}[got.AnsweredVia])
		equal(t, waits[1](), got)
		equal(t, waits[2](), got)
		eventually(t, "the callback", func() bool { return receiver.count(got.ID, "request."+got.Status) > 0 })
		if got.Status == "approved" { // The notice of a late no names the task too.
			overtaken++
			posts[round]++
			tm.waitForSaid(lateNo, overtaken, overtaken)
		}
	}

	stopAll(t, relays)
	equal(t, receiver.count("request."), rounds)
	equal(t, fmt.Sprint(tm.said("not taken as an answer")), fmt.Sprint(rounds, rounds))
	equal(t, fmt.Sprint(tm.said(lateNo)), fmt.Sprint(overtaken, overtaken))
	for round, n := range posts {
		equal(t, fmt.Sprint(tm.said(fmt.Sprintf("round%dx", round))), fmt.Sprint(n, n))
	}
}

func TestReplicasShareRemindersLimitsAndCodes(t *testing.T) {
	t.Parallel()
	tm := newIdleTeam(t, dbtest.Postgres(t))
	tm.edit(`default: \{`, "default: {remind_after: 1s, ")
	tm.edit(`\z`, "limits: {open_requests: 5}\n")
	relays := tm.replicas()
	// race makes twelve calls at once, spread over the relays, and counts the winners.
	race := func(key, tool string, args arguments, won func(result, error) bool) int32 {
		var calls sync.WaitGroup
		var winners atomic.Int32
		for i := range 12 {
			calls.Go(func() {
				if won(rest(t.Context(), relays[i%3].url, key, tool, args)) {
					winners.Add(1)
				}
			})
		}
		calls.Wait()
		return winners.Load()
	}

	id := tm.agent.ask(arguments{"kind": "2fa_code", "task": "Log in to the bank"})
	tm.waitForSaid("Reminder: ", 1, 1)
	equal(t, race(tm.key("eager", "--route", "bo").Key, "request_human", arguments{"kind": "manual", "task": "Plug it in"}, func(_ result, err error) bool {
		return err != nil && strings.Contains(err.Error(), "rate_limited")
	}), 12-5)
	tm.fillIn("Log in to the bank", "Enter code", "918273")
	equal(t, race(tm.credentials.Key, "check_request", arguments{"request_id": id, "wait_seconds": 45}, func(got result, _ error) bool {
		return got.Code == "918273"
	}), 1)
	equal(t, fmt.Sprint(tm.said("Reminder: ")), "1 1") // before the next request earns one

	// The last relay takes over a request that a dead one made.
	id = relays[0].agent(tm.credentials.Key).ask(arguments{"kind": "approval", "task": "Ship the release"})
	relays[0].stop(syscall.SIGKILL)
	relays[1].stop(syscall.SIGKILL)
	tm.tapDiscord("Ship the release", "Approve")
	equal(t, tm.agent.wait(id).Status, "approved")
}
