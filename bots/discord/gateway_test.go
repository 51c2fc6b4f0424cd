package discord

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/internal/supervise"
)

// A listener is a gateway that counts what it hears.
type listener struct {
	*gateway
	greetings, messages atomic.Int32
}

func newListener(d *bottest.Discord, token string) *listener {
	l := &listener{gateway: &gateway{
		api:      newAPI(Config{BotToken: token, APIURL: d.APIURL()}),
		state:    supervise.NewState(slog.New(slog.DiscardHandler)),
		patience: 2 * time.Second,
	}}
	l.onEvent = func(event *discordgo.Event) {
		if isGreeting(event) {
			l.greetings.Add(1)
		} else {
			l.messages.Add(1)
		}
	}
	return l
}

func TestGatewayRecovers(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		outage              bottest.DiscordOutage
		next                []bottest.DiscordLogin
		identifies, resumes int
		replayed            bool
	}{
		"a dropped socket":        {bottest.DiscordDrop, nil, 1, 1, true},
		"op 7":                    {bottest.DiscordReconnect, nil, 1, 1, true},
		"a link gone quiet":       {bottest.DiscordStall, nil, 1, 1, true},
		"no Hello":                {bottest.DiscordDrop, []bottest.DiscordLogin{{Silent: true}}, 1, 1, true},
		"close code 4000":         {bottest.DiscordDrop, []bottest.DiscordLogin{{CloseCode: 4000}}, 1, 2, true},
		"a forgotten session":     {bottest.DiscordForget, nil, 2, 1, false},
		"op 9":                    {bottest.DiscordInvalidate, nil, 2, 0, false},
		"op 9 to every login":     {bottest.DiscordDrop, []bottest.DiscordLogin{{Invalid: true}}, 3, 1, false},
		"op 7 in place of Hello":  {bottest.DiscordDrop, []bottest.DiscordLogin{{Reconnect: true}}, 2, 0, false},
		"a session that is stale": {bottest.DiscordDrop, []bottest.DiscordLogin{{CloseCode: 4009}}, 2, 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDiscord(t)
			d.SetHeartbeat(time.Second)
			l := newListener(d, bottest.DiscordBotToken)
			channeltest.Background(t, l.run)
			channeltest.Eventually(t, "READY", func() bool { return l.greetings.Load() == 1 })

			d.FailLogins(tc.next...)
			d.Disconnect(tc.outage)
			d.Type(ana, "meanwhile", "")
			channeltest.Eventually(t, "a new connection", func() bool { return l.greetings.Load() == 2 })

			if identifies, resumes := d.Logins(); identifies != tc.identifies || resumes != tc.resumes {
				t.Errorf("%d Identifies and %d Resumes, want %d and %d", identifies, resumes, tc.identifies, tc.resumes)
			}
			if replayed := l.messages.Load() == 1; replayed != tc.replayed {
				t.Errorf("the missed message was replayed: %v, want %v", replayed, tc.replayed)
			}
			if connected, detail := l.state.Get(); !connected {
				t.Errorf("the state is %q", detail)
			}
			if broken := d.Violations(); len(broken) > 0 {
				t.Errorf("Discord's rules were broken: %q", broken)
			}
		})
	}
}

func TestGatewayStopsWhenRefusedForGood(t *testing.T) {
	t.Parallel()
	for want, tc := range map[string]struct {
		token  string
		logins []bottest.DiscordLogin
	}{
		"discord.bot_token (4004)": {"wrong-token", nil},
		"intents (4014)":           {bottest.DiscordBotToken, []bottest.DiscordLogin{{CloseCode: 4014}}},
	} {
		d := newDiscord(t)
		d.FailLogins(tc.logins...)
		l := newListener(d, tc.token)
		l.patience = gatewayPatience
		l.run(t.Context())
		if connected, detail := l.state.Get(); connected || !strings.Contains(detail, want) || strings.Contains(detail, tc.token) {
			t.Errorf("the state is %q, want it to name %s", detail, want)
		}
		if identifies, _ := d.Logins(); identifies != 1 {
			t.Errorf("%s: %d Identifies, want 1", want, identifies)
		}
	}
}

func TestGatewayStopsAtEachFatalCodeOnAResume(t *testing.T) {
	t.Parallel()
	for _, code := range []int{4004, 4010, 4011, 4012, 4013, 4014} {
		t.Run(strconv.Itoa(code), func(t *testing.T) {
			t.Parallel()
			d := newDiscord(t)
			l := newListener(d, bottest.DiscordBotToken)
			var stopped atomic.Bool
			channeltest.Background(t, func(ctx context.Context) { l.run(ctx); stopped.Store(true) })
			channeltest.Eventually(t, "READY", func() bool { return l.greetings.Load() == 1 })
			d.FailLogins(bottest.DiscordLogin{CloseCode: code})
			d.Disconnect(bottest.DiscordDrop)
			channeltest.Eventually(t, "the bot to give up", stopped.Load)
			identifies, resumes := d.Logins()
			if _, detail := l.state.Get(); identifies != 1 || resumes != 1 || !strings.Contains(detail, strconv.Itoa(code)) {
				t.Errorf("%d Identifies and %d Resumes, and the state is %q", identifies, resumes, detail)
			}
		})
	}
}

func TestGatewayWaitsBetweenTries(t *testing.T) {
	t.Parallel()
	// Each new session starts by asking for the gateway's URL, which times the tries.
	for name, tc := range map[string]struct {
		faults []bottest.DiscordFault
		logins []bottest.DiscordLogin
		least  time.Duration
	}{
		"a rate limit":            {faults: []bottest.DiscordFault{{Method: http.MethodGet, Path: "/gateway", Status: 429, RetryAfter: 2 * time.Second}}, least: 2 * time.Second},
		"op 9 to an Identify":     {logins: []bottest.DiscordLogin{{Invalid: true}}, least: identifyGap},
		"a gateway that hangs up": {logins: slices.Repeat([]bottest.DiscordLogin{{CloseCode: 4000}}, 4), least: 1750 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDiscord(t)
			d.Fail(tc.faults...)
			d.FailLogins(tc.logins...)
			l := newListener(d, bottest.DiscordBotToken)
			channeltest.Background(t, l.run)
			channeltest.Eventually(t, "READY", func() bool { return l.greetings.Load() == 1 })
			tries := d.Calls(http.MethodGet, "/gateway")
			if took := tries[len(tries)-1].At.Sub(tries[0].At); took < tc.least {
				t.Errorf("%d tries within %s, want at least %s", len(tries), took, tc.least)
			}
		})
	}
}

func TestGatewayResumesOnTheMainHostIfItsOwnIsDown(t *testing.T) {
	t.Parallel()
	down := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(down.Close)
	d := newDiscord(t)
	l := newListener(d, bottest.DiscordBotToken)
	channeltest.Background(t, l.run)
	channeltest.Eventually(t, "READY", func() bool { return l.greetings.Load() == 1 })
	l.resumeAt.greeted([]byte(`{"resume_gateway_url": "ws://` + down.Listener.Addr().String() + `"}`))
	d.Disconnect(bottest.DiscordDrop)
	channeltest.Eventually(t, "RESUMED", func() bool { return l.greetings.Load() == 2 })
	if identifies, resumes := d.Logins(); identifies != 1 || resumes != 1 {
		t.Errorf("%d Identifies and %d Resumes, want one of each", identifies, resumes)
	}
}

func TestGatewayOutlastsAnOutageAtStart(t *testing.T) {
	t.Parallel()
	d := newDiscord(t)
	d.Fail(
		bottest.DiscordFault{Method: http.MethodGet, Path: "/gateway", Status: http.StatusBadGateway, HTML: true},
		bottest.DiscordFault{Method: http.MethodGet, Path: "/gateway"},
	)
	l := newListener(d, bottest.DiscordBotToken)
	channeltest.Background(t, l.run)
	channeltest.Eventually(t, "READY", func() bool { return l.greetings.Load() == 1 })
}

func TestGatewayKeepsToItsIdentifyBudget(t *testing.T) {
	t.Parallel()
	d := newDiscord(t)
	d.FailLogins(slices.Repeat([]bottest.DiscordLogin{{CloseCode: 4000}}, 5)...)
	l := newListener(d, bottest.DiscordBotToken)
	for range identifyBurst {
		l.budget.spend(time.Now())
	}
	stop := channeltest.Background(t, l.run)
	channeltest.Eventually(t, "a refusal", func() bool { _, detail := l.state.Get(); return strings.Contains(detail, "4000") })
	time.Sleep(300 * time.Millisecond) // Within the budget, the next try would be immediate.
	stop()
	if identifies, _ := d.Logins(); identifies != 1 {
		t.Errorf("%d Identifies, want 1", identifies)
	}
}

func TestIdentifyBudgetFitsThreeReplicasInADay(t *testing.T) {
	t.Parallel()
	var budget identifyBudget
	identifies, start := 0, time.Now()
	for now := start; now.Sub(start) < 24*time.Hour && identifies < 1000; now = now.Add(budget.wait(now)) {
		budget.spend(now)
		identifies++
	}
	if identifies < 100 || 3*identifies >= 1000 {
		t.Errorf("%d Identifies in a day", identifies)
	}
}
