// Package discord puts requests to people in Discord DMs, and takes their
// answers from buttons, modals and typed replies. It listens on the gateway, so
// the relay needs no public URL, and asks for no privileged intent.
//
// Discord sends every event to every replica. The relay's claim on an event's id
// decides which of them answers; the others stay silent.
package discord

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/discord/internal/gateway"
	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

// via is the channel's name in routes, people and results.
const via = "discord"

// Config says which Discord application a [Bot] is.
type Config struct {
	BotToken string
	APIURL   string // https://discord.com/api if empty
}

// A Bot is the channel named "discord", whose addresses are user ids. It is a
// [relay.Channel], a [relay.Editor] and a [relay.Reminder].
type Bot struct {
	api     *api
	state   *chat.State
	desk    *relay.Desk
	replies *chat.Handler
	log     *slog.Logger
	self    atomic.Pointer[string] // the bot's user id, which is empty until Discord greets it

	// These are separate, so that a flood of DMs cannot crowd out a click.
	clicks, messages, hints *chat.Runner
	life                    context.Context // that of Run

	catchUp      *chat.CatchUp
	readAfterGap *sync.Map // a DM's id to the gap after which it was last read
}

// New returns a Bot that takes answers to desk once [Bot.Run] is called.
// Nothing is logged if log is nil.
func New(cfg Config, desk *relay.Desk, log *slog.Logger) *Bot {
	log = cmp.Or(log, slog.New(slog.DiscardHandler)).With("channel", via)
	b := &Bot{
		readAfterGap: new(sync.Map),
		api:          newAPI(cfg),
		state:        chat.NewState(log),
		desk:         desk,
		log:          log,
		clicks:       chat.NewRunner(maxEvents, log),
		messages:     chat.NewRunner(maxEvents, log),
		hints:        chat.NewRunner(maxEvents, log),
	}
	b.self.Store(new(""))
	b.replies = chat.Handler{Desk: desk, Log: log}.After(b.upToDate, b.takeEarlier)
	b.catchUp = chat.NewCatchUp(b.readMissed, log)
	return b
}

// Run keeps the bot connected until ctx ends. If Discord refuses the token it
// stops trying, and [Bot.State] says so. Call it once.
func (b *Bot) Run(ctx context.Context) {
	b.life = ctx
	var background sync.WaitGroup
	background.Go(func() { b.catchUp.Run(ctx) })
	background.Go(func() {
		b.desk.Listen(ctx, via, relay.Listener{UpToDate: b.upToDate, TakeEarlier: b.takeEarlier, NoteGap: b.catchUp.NoteGap})
	})
	gateway.New(gateway.Config{
		NewSession: b.api.session,
		Describe:   describeOpenError,
		State:      b.state,
		OnEvent:    func(event *discordgo.Event) { b.dispatch(ctx, event) },
	}).Run(ctx)

	<-ctx.Done()
	background.Wait()
	b.clicks.Close()
	b.messages.Close()
	b.hints.Close()
	b.state.Stopped()
}

// State reports whether the bot can hear answers, and if not, why.
func (b *Bot) State() (connected bool, detail string) { return b.state.Get() }
