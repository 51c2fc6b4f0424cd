package main

import (
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
)

func (p *process) scrape() string {
	p.t.Helper()
	return get(p.t, "http://"+p.waitFor(&p.stderr, `msg="serving metrics" address=(\S+)\n`)+"/metrics")
}

func (p *process) waitForSamples(samples ...string) {
	p.t.Helper()
	for _, sample := range samples {
		eventually(p.t, sample, func() bool { return strings.Contains(p.scrape(), "\n"+sample+"\n") })
	}
}

func TestMetricsFollowRequests(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		lacks(t, tm.relay.stderr.String(), "metrics")
		tm.relay.stop(syscall.SIGTERM)
		tm.edit(`\z`, "metrics_listen: "+freePort)
		tm.start()
		tm.relay.waitForSamples(
			`handoff_requests_total{kind="approval"} 0`,
			`handoff_requests_settled_total{kind="approval",outcome="approved"} 0`,
			`handoff_time_to_answer_seconds_count{kind="question"} 0`,
			`handoff_delivery_failures_total{channel="discord",final="true"} 0`,
			`handoff_outbox_oldest_age_seconds{outbox="deliveries"} 0`,
			`handoff_bot_connected{bot="slack"} 1`, `handoff_bot_connected{bot="discord"} 1`, `handoff_database_up 1`)

		tm.discord.CloseDMs(anaDiscord)
		id := tm.agent.ask(arguments{"kind": "approval", "task": "Refund Zelda", "site": "zelda.example"})
		tm.relay.waitForSamples(`handoff_open_requests 1`, `handoff_delivery_failures_total{channel="discord",final="true"} 1`)
		check(t, tm.slack.Click(testContext(t), tm.slackPrompt("Refund Zelda"), "Approve", anaSlack))
		equal(t, tm.agent.wait(id).Status, "approved")
		tm.relay.agent(tm.key("watcher", "--plan", "free").Key).ask(arguments{"kind": "captcha", "task": "Solve it"})
		tm.relay.waitForSamples(
			`handoff_requests_total{kind="approval"} 1`,
			`handoff_watch_only_calls_total{kind="captcha"} 1`,
			`handoff_requests_settled_total{kind="approval",outcome="approved"} 1`,
			`handoff_time_to_answer_seconds_bucket{kind="approval",le="3600"} 1`,
			`handoff_open_requests 0`, `handoff_outbox_length{outbox="deliveries"} 0`)

		scraped := tm.relay.scrape()
		contains(t, scraped, `handoff_build_info{go_version="go`)
		lacks(t, strings.ToLower(scraped), "zelda", "deployer")
		for line := range strings.Lines(scraped) {
			equal(t, strings.HasPrefix(line, "handoff_") || strings.HasPrefix(line, "#"), true)
		}
		response, err := http.Get(tm.relay.url + "/metrics")
		check(t, err)
		response.Body.Close()
		equal(t, response.StatusCode, http.StatusNotFound)
		equal(t, tm.relay.stop(syscall.SIGTERM), 0)
	})
}

func TestScrapeOutlastsASilentDatabase(t *testing.T) {
	t.Parallel()
	database := newCable(t)
	p := newInstall(t, database.url, "metrics_listen: "+freePort).serve()
	p.waitForSamples("handoff_database_up 1")

	database.set(silent)
	scraped := p.scrape()
	contains(t, scraped, "handoff_database_up 0", "handoff_requests_total")
	lacks(t, scraped, "handoff_open_requests", "handoff_outbox_length")
}

func TestTakenMetricsPortStopsServe(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", freePort)
	check(t, err)
	defer taken.Close()
	in := newInstall(t, "", "metrics_listen: "+taken.Addr().String())
	got := in.try("serve")
	equal(t, got.code, exitFailure)
	contains(t, got.stderr, taken.Addr().String(), "set metrics_listen")
	contains(t, in.try("audit").stderr, "no database")
}
