package main

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/bots/discord"
	"github.com/handoff/handoff/bots/email"
	"github.com/handoff/handoff/bots/slack"
	"github.com/handoff/handoff/bots/webhook"
	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/relay"
)

// A bot is a channel with a connection to keep up.
type bot interface {
	relay.Channel
	mcpserver.Bot
	Run(ctx context.Context)
}

// newChannels returns every channel that is set up, and those among them that
// are bots. Nothing connects yet.
func newChannels(cfg *config.Config, desk *relay.Desk, outbound *http.Client, stdout io.Writer, log *slog.Logger) (map[string]relay.Channel, map[string]bot, error) {
	channels := map[string]relay.Channel{
		config.ViaConsole: console.New(stdout),
		config.ViaWebhook: webhook.New(outbound),
	}
	if cfg.Email != nil {
		mail, err := email.New(*cfg.Email)
		if err != nil {
			return nil, nil, err
		}
		channels[config.ViaEmail] = mail
	}
	bots := map[string]bot{}
	if cfg.Slack != nil {
		bots[config.ViaSlack] = slack.New(*cfg.Slack, desk, log)
	}
	if cfg.Discord != nil {
		bots[config.ViaDiscord] = discord.New(*cfg.Discord, desk, log)
	}
	for name, b := range bots {
		channels[name] = b
	}
	return channels, bots, nil
}
