package discord

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/discord/internal/gateway"
	"github.com/handoff/handoff/bots/internal/channeltest"
)

// failGatewayURL returns a gateway, and its bot, whose first calls for the
// gateway's URL meet these faults.
func failGatewayURL(d *discordtest.Server, faults ...discordtest.Fault) (*gateway.Gateway, *Bot) {
	for _, fault := range faults {
		fault.Method, fault.Path = http.MethodGet, "/gateway"
		d.Fail(fault)
	}
	b := New(Config{BotToken: discordtest.BotToken, APIURL: d.APIURL()}, nil, nil)
	return gateway.New(gateway.Config{NewSession: b.api.session, Describe: describeOpenError, State: b.listener.State, OnEvent: func(*discordgo.Event) {}}), b
}

func TestGatewayOutlastsAnOutageAndARateLimitAtStart(t *testing.T) {
	t.Parallel()
	const retryAfter = 2 * time.Second
	d := newDiscord(t)
	g, b := failGatewayURL(d,
		discordtest.Fault{Status: http.StatusTooManyRequests, RetryAfter: retryAfter},
		discordtest.Fault{Status: http.StatusBadGateway, HTML: true},
		discordtest.Fault{},
	)
	b.api.client.Timeout /= 10 // the last fault is a call that hangs
	channeltest.Background(t, g.Run)
	channeltest.Eventually(t, "READY", func() bool { connected, _ := b.State(); return connected })
	tries := d.Calls(http.MethodGet, "/gateway")
	if waited := tries[1].At.Sub(tries[0].At); waited < retryAfter {
		t.Errorf("tried again after %s, want at least %s", waited, retryAfter)
	}
}

func TestGatewayStopsWhenTheAPIRefusesTheToken(t *testing.T) {
	t.Parallel()
	g, b := failGatewayURL(newDiscord(t), discordtest.Fault{Status: http.StatusUnauthorized})
	channeltest.Background(t, g.Run)
	channeltest.Eventually(t, "the refusal", func() bool {
		_, detail := b.State()
		return strings.HasPrefix(detail, "Discord refused discord.bot_token (401)")
	})
}
