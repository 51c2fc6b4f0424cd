package gateway

import (
	"context"
	"crypto/tls"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/internal/channeltest"
)

func TestGatewayRecovers(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		outage              discordtest.Outage
		next                []discordtest.Login
		identifies, resumes int
		replayed            bool
	}{
		"a dropped socket":         {discordtest.Drop, nil, 1, 1, true},
		"op 7":                     {discordtest.Reconnect, nil, 1, 1, true},
		"a link gone quiet":        {discordtest.Stall, nil, 1, 1, true},
		"no Hello":                 {discordtest.Drop, []discordtest.Login{{Silent: true}}, 1, 1, true},
		"close code 4000":          {discordtest.Drop, []discordtest.Login{{CloseCode: 4000}}, 1, 2, true},
		"a forgotten session":      {discordtest.Forget, nil, 2, 1, false},
		"op 9":                     {discordtest.Invalidate, nil, 2, 0, false},
		"op 9 to every login":      {discordtest.Drop, []discordtest.Login{{Invalid: true}}, 3, 1, false},
		"op 7 in place of Hello":   {discordtest.Drop, []discordtest.Login{{Reconnect: true}}, 2, 0, false},
		"close code 4003":          {discordtest.Drop, []discordtest.Login{{CloseCode: 4003}}, 2, 1, false},
		"resumes that are refused": {discordtest.Drop, slices.Repeat([]discordtest.Login{{CloseCode: 4000}}, maxResumes), 2, maxResumes, false},
		"a session that is stale":  {discordtest.Drop, []discordtest.Login{{CloseCode: 4009}}, 2, 1, false},
	} {
		for transport, version := range map[string]uint16{"ws": noTLS, "wss": tls.VersionTLS13} {
			t.Run(name+" over "+transport, func(t *testing.T) {
				t.Parallel()
				d := newDiscord(t)
				d.SetHeartbeat(time.Second)
				l := newListener(t, d, discordtest.BotToken, version)
				l.timeout = 2 * time.Second
				channeltest.Background(t, l.Run)
				channeltest.Eventually(t, "READY", func() bool { return l.readies.Load() == 1 })

				d.FailLogins(tc.next...)
				d.Disconnect(tc.outage)
				d.Type("1001", "meanwhile", "")
				channeltest.Eventually(t, "a new connection", func() bool { return l.readies.Load() == 2 })

				if identifies, resumes := d.Logins(); identifies != tc.identifies || resumes != tc.resumes {
					t.Errorf("%d Identifies and %d Resumes, want %d and %d", identifies, resumes, tc.identifies, tc.resumes)
				}
				if replayed := l.messages.Load() == 1; replayed != tc.replayed {
					t.Errorf("the missed message was replayed: %v, want %v", replayed, tc.replayed)
				}
				if connected, detail := l.cfg.State.Get(); !connected {
					t.Errorf("the state is %q", detail)
				}
				if broken := d.Violations(); len(broken) > 0 {
					t.Errorf("Discord's rules were broken: %q", broken)
				}
			})
		}
	}
}

func TestGatewayStopsWhenRefusedForGood(t *testing.T) {
	t.Parallel()
	for want, tc := range map[string]struct {
		token  string
		logins []discordtest.Login
	}{
		"discord.bot_token (4004)": {"wrong-token", nil},
		"intents (4014)":           {discordtest.BotToken, []discordtest.Login{{CloseCode: 4014}}},
	} {
		d := newDiscord(t)
		d.FailLogins(tc.logins...)
		l := newListener(t, d, tc.token, tls.VersionTLS13)
		l.Run(t.Context())
		if connected, detail := l.cfg.State.Get(); connected || !strings.Contains(detail, want) || strings.Contains(detail, tc.token) {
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
			l := newListener(t, d, discordtest.BotToken, tls.VersionTLS13)
			var stopped atomic.Bool
			channeltest.Background(t, func(ctx context.Context) { l.Run(ctx); stopped.Store(true) })
			channeltest.Eventually(t, "READY", func() bool { return l.readies.Load() == 1 })
			d.FailLogins(discordtest.Login{CloseCode: code})
			d.Disconnect(discordtest.Drop)
			channeltest.Eventually(t, "the bot to give up", stopped.Load)
			identifies, resumes := d.Logins()
			if _, detail := l.cfg.State.Get(); identifies != 1 || resumes != 1 || !strings.Contains(detail, strconv.Itoa(code)) {
				t.Errorf("%d Identifies and %d Resumes, and the state is %q", identifies, resumes, detail)
			}
		})
	}
}

func TestGatewayWaitsBetweenTries(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		logins []discordtest.Login
		least  time.Duration
	}{
		"op 9 to an Identify":     {[]discordtest.Login{{Invalid: true}}, identifyGap},
		"a gateway that hangs up": {slices.Repeat([]discordtest.Login{{CloseCode: 4000}}, 4), 1750 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDiscord(t)
			d.FailLogins(tc.logins...)
			if waited := newListener(t, d, discordtest.BotToken, tls.VersionTLS13).totalWait(t); waited < tc.least {
				t.Errorf("waited %s in all, want at least %s", waited, tc.least)
			}
		})
	}
}

func TestGatewayResumesOnTheMainHostIfItsOwnIsDown(t *testing.T) {
	t.Parallel()
	down := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(down.Close)
	d := newDiscord(t)
	l := newListener(t, d, discordtest.BotToken, tls.VersionTLS13)
	channeltest.Background(t, l.Run)
	channeltest.Eventually(t, "READY", func() bool { return l.readies.Load() == 1 })
	l.resumeHost.update([]byte(`{"resume_gateway_url": "ws://` + down.Listener.Addr().String() + `"}`))
	d.Disconnect(discordtest.Drop)
	channeltest.Eventually(t, "RESUMED", func() bool { return l.readies.Load() == 2 })
	if identifies, resumes := d.Logins(); identifies != 1 || resumes != 1 {
		t.Errorf("%d Identifies and %d Resumes, want one of each", identifies, resumes)
	}
}

func TestGatewayKeepsToItsIdentifyBudget(t *testing.T) {
	t.Parallel()
	d := newDiscord(t)
	d.FailLogins(discordtest.Login{CloseCode: 4000})
	l := newListener(t, d, discordtest.BotToken, tls.VersionTLS13)
	for range identifyBurst {
		l.budget.spend(time.Now())
	}
	if waited := l.totalWait(t); waited < identifyEvery/2 {
		t.Errorf("waited %s for a new session, want nearly %s", waited, identifyEvery)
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
