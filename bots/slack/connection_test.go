package slack_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

const openConnection = "apps.connections.open"

func (o *office) reports(bot *slack.Bot, connected bool, detail string) {
	o.Helper()
	o.until("the state "+detail, func() bool {
		up, got := bot.State()
		return up == connected && strings.Contains(got, detail)
	})
}

func TestReconnectsWithOneCallEachTime(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.reports(o.bot, false, "connecting")
	stop := channeltest.Background(t, o.bot.Run)
	for _, interrupt := range []func(){func() {}, o.slack.Drop, func() { o.slack.Disconnect("refresh_requested") }, func() { o.slack.Disconnect("warning") }} {
		id, prompt := o.approval()
		interrupt()
		o.must(o.slack.Click(o.limited(), prompt, "Approve", ana))
		o.is(id, api.StatusApproved)
		o.reports(o.bot, true, "connected")
	}
	if n := len(o.slack.Calls(openConnection)); n != 4 {
		t.Errorf("asked for %d connections, want 4", n)
	}
	stop()
	o.reports(o.bot, false, "stopped")
}

func TestConnectionsThatEndAtOnceAreThrottled(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	for range 4 {
		o.must(o.slack.Connected(o.limited()))
		o.slack.Disconnect("link_disabled")
	}
	if calls := o.slack.Calls(openConnection); calls[3].Sub(calls[0]) < 1500*time.Millisecond {
		t.Errorf("four connections within %s", calls[3].Sub(calls[0]))
	}
}

func TestConnectingOutlastsFaults(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.slack.Fail(openConnection, slacktest.Fault{Status: 503}, slacktest.Fault{RetryAfter: 2})
	channeltest.Background(t, o.bot.Run)
	o.reports(o.bot, true, "connected")
	if calls := o.slack.Calls(openConnection); len(calls) != 3 || calls[2].Sub(calls[1]) < 2*time.Second {
		t.Errorf("asked at %v, want three times and the last after Retry-After", calls)
	}
}

func TestConnectingOutlastsAHang(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.bot.ShortenCalls(5)
	o.slack.Fail(openConnection, slacktest.Fault{Hang: true})
	channeltest.Background(t, o.bot.Run)
	id, prompt := o.approval() // posting does not wait for the socket
	o.reports(o.bot, true, "connected")
	o.must(o.slack.Click(o.limited(), prompt, "Approve", ana))
	o.is(id, api.StatusApproved)
}

// Slack's reference says that a bot token may not read a channel's threads.
func TestALiveReplyCountsIfHistoryIsRefused(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	id, prompt := o.approval()
	o.slack.Fail("conversations.replies", slacktest.Fault{Error: "not_allowed_token_type", Always: true})
	channeltest.Background(t, o.bot.Run)
	o.reply(prompt, slacktest.Reply{Text: "yes"})
	o.is(id, api.StatusApproved)
	o.reports(o.bot, true, "connected")
}

func TestABadTokenIsNamedAndNotHammered(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(*slack.Config){
		"Slack refused slack.bot_token (invalid_auth)":           func(c *slack.Config) { c.BotToken = "xoxb-wrong" },
		"Slack refused slack.app_token (invalid_auth)":           func(c *slack.Config) { c.AppToken = "xapp-wrong" },
		"Slack refused slack.app_token (not_allowed_token_type)": func(c *slack.Config) { c.AppToken = c.BotToken },
	} {
		o := newOffice(t, inRoom)
		cfg := config(o.slack)
		spoil(&cfg)
		var log channeltest.Log
		bot := slack.New(cfg, o.relay.Desk(), slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
		channeltest.Background(t, bot.Run)
		o.reports(bot, false, want)
		// The library has stopped by the time that the bot starts to wait.
		o.until("the bot to wait a minute", func() bool { return strings.Contains(log.String(), "wait=1m0s") })
		if tests, opens := len(o.slack.Calls("auth.test")), len(o.slack.Calls(openConnection)); tests > 1 || opens > 1 {
			t.Errorf("%s: tried again at once", want)
		}
	}
}

func TestRepliesTypedWhileAwayCountInOrder(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.slack.Skew(-time.Hour)
	stop := channeltest.Background(t, o.bot.Run)
	id, prompt := o.approval()
	o.reply(prompt, slacktest.Reply{Text: "hmm"})
	o.said("not taken as an answer")
	stop()

	for range 40 { // several pages
		o.reply(prompt, slacktest.Reply{Text: "yes", BotID: "B0OTHER", Missed: true})
	}
	o.reply(prompt, slacktest.Reply{Text: "no: wait", Missed: true})
	o.reply(prompt, slacktest.Reply{Text: "yes", Missed: true})
	o.slack.Fail("conversations.replies", slacktest.Fault{Status: 500}, slacktest.Fault{RetryAfter: 1})
	channeltest.Background(t, slack.New(config(o.slack), o.relay.Desk(), nil).Run)

	if note := o.is(id, api.StatusDenied).Note; note != "wait" {
		t.Errorf("the note is %q", note)
	}
	if n := o.timesSaid("not taken as an answer"); n != 1 {
		t.Errorf("one message got %d hints", n)
	}
	if calls := o.slack.Calls("conversations.replies"); calls[len(calls)-3].Sub(calls[len(calls)-4]) < time.Second {
		t.Errorf("read at %v, want a wait for Retry-After before the three pages", calls)
	}
}

func TestALooseDMTypedDuringAnOutageCounts(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inDM)
	o.must(o.slack.Type(o.limited(), slacktest.Reply{User: ana, Channel: anaDM, Text: "yes", Missed: true}))
	id, _ := o.approval()
	o.must(o.slack.Connected(o.limited()))
	o.slack.Skew(5 * time.Second) // time passes
	for _, text := range []string{"no", "yes"} {
		o.must(o.slack.Type(o.limited(), slacktest.Reply{User: ana, Channel: anaDM, Text: text, Missed: true}))
	}
	o.slack.Drop()
	o.is(id, api.StatusDenied)
}

func TestCatchingUpHoldsUpNeitherClicksNorShutdown(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	id, prompt := o.approval()
	_, other := o.approval()
	o.reply(other, slacktest.Reply{Text: "no", Missed: true})
	o.slack.Fail("conversations.replies", slacktest.Fault{RetryAfter: 3600, Always: true})
	stop := channeltest.Background(t, o.bot.Run)
	o.until("the catch-up", func() bool { return len(o.slack.Calls("conversations.replies")) > 0 })
	// On a busy machine the click's own look back can run out of time, and ana is told to try again.
	o.until("the click to count", func() bool {
		o.must(o.slack.Click(o.limited(), prompt, "Approve", ana))
		return o.check(id, time.Second).Status == api.StatusApproved
	})
	stop()
}

func TestAMissedNoBeatsALiveYes(t *testing.T) {
	t.Parallel()
	// The first fault meets the catch-up, and the second the live reply's own look back.
	for name, faults := range map[string][]slacktest.Fault{
		"the catch-up is held up": {{RetryAfter: 3600}},
		"looking back fails":      {{RetryAfter: 1}, {Status: 500}},
		"looking back is slow":    {{RetryAfter: 3600}, {RetryAfter: 4}},
	} {
		for _, target := range []api.Target{inRoom, inDM} {
			t.Run(name+" in "+target.Address, func(t *testing.T) {
				t.Parallel()
				o := newOffice(t, target)
				id, prompt := o.approval()
				o.reply(prompt, slacktest.Reply{Text: "no", Missed: true})
				o.slack.Fail("conversations.replies", faults...)
				channeltest.Background(t, o.bot.Run)
				o.until("the catch-up", func() bool { return len(o.slack.Calls("conversations.replies")) > 0 })
				o.reply(prompt, slacktest.Reply{Text: "yes"})
				o.is(id, api.StatusDenied)
				o.said("already denied")
				if name == "looking back fails" {
					o.said("has not counted yet")
				}
			})
		}
	}
}

func TestATokenRevokedWhileRunningShowsInTheState(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	o.reports(o.bot, true, "connected")
	for _, c := range []struct {
		refusal, state string
		up             bool
	}{{"not_in_channel", "connected", true}, {"token_revoked", "slack.bot_token (token_revoked)", false}, {"", "connected", true}} {
		o.slack.Fail("chat.postMessage", slacktest.Fault{Error: c.refusal})
		_, _ = o.bot.Post(t.Context(), pendingMessage())
		o.reports(o.bot, c.up, c.state)
	}
}
