// Package discord puts requests to people in Discord DMs, and takes their
// answers from buttons, modals and typed replies. It listens on the gateway, so
// the relay needs no public URL, and asks for no privileged intent.
//
// Discord sends every event to every replica. The relay's claim on an event's id
// decides which of them answers; the others stay silent.
package discord

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/reply"
	"github.com/handoff/handoff/bots/internal/supervise"
	"github.com/handoff/handoff/relay"
)

const (
	via = "discord"
	// maxEvents bounds the clicks, and apart from them the messages, that are
	// being handled at once.
	maxEvents = 1024
)

// Config is the discord section of config.yaml.
type Config struct {
	BotToken string
	APIURL   string // https://discord.com/api if empty
}

// A Bot is the [relay.Channel], [relay.Editor] and [relay.Reminder] named
// "discord". Its addresses are user ids.
type Bot struct {
	api     *api
	gateway *gateway
	desk    *relay.Desk
	handler reply.Handler
	log     *slog.Logger

	// These are separate, so that a flood of DMs cannot crowd out a click.
	clicks, messages *supervise.Runner
	catchUp          *supervise.CatchUp
	// gaps counts the times that messages may have been missed, and gapsRead how
	// many of those a catch-up has covered.
	gaps, gapsRead atomic.Int64
}

// New returns a bot that can post at once, and hears answers while [Bot.Run] runs.
func New(cfg Config, desk *relay.Desk, log *slog.Logger) *Bot {
	log = log.With("channel", via)
	b := &Bot{
		api:      newAPI(cfg),
		desk:     desk,
		handler:  reply.Handler{Desk: desk, Log: log},
		log:      log,
		clicks:   supervise.NewRunner(maxEvents, log),
		messages: supervise.NewRunner(maxEvents, log),
	}
	b.gateway = &gateway{api: b.api, state: supervise.NewState(log), patience: gatewayPatience}
	b.catchUp = supervise.NewCatchUp(b.readAllMissed, log)
	return b
}

// Run keeps the bot connected until ctx ends. If Discord refuses the token it
// stops trying, and [Bot.State] says so. Call it once.
func (b *Bot) Run(ctx context.Context) {
	var background sync.WaitGroup
	background.Go(func() { b.catchUp.Run(ctx) })
	b.gateway.onEvent = func(event *discordgo.Event) { b.receive(ctx, event) }
	b.gateway.run(ctx)

	<-ctx.Done()
	background.Wait()
	b.clicks.Close()
	b.messages.Close()
	b.gateway.state.Stopped()
}

// State reports whether the bot can hear answers, and if not, why.
func (b *Bot) State() (connected bool, detail string) { return b.gateway.state.Get() }

// receive runs on the gateway's reader, so it only hands events on.
func (b *Bot) receive(ctx context.Context, event *discordgo.Event) {
	switch {
	case isGreeting(event):
		b.noteGap()
	case event.Type == "INTERACTION_CREATE":
		i, ok := decode[interaction](b.log, event)
		if ok && !b.clicks.Go(i.ID, func() { b.interact(ctx, i) }) {
			b.log.Warn("dropped a click, as too many are being handled")
		}
	case event.Type == "MESSAGE_CREATE":
		m, ok := decode[incoming](b.log, event)
		if ok && m.typedInDM() && !b.messages.Go(m.ChannelID, func() { b.hear(ctx, m) }) {
			b.noteGap()
		}
	}
}
