// Package slack puts requests in front of people in Slack, and takes their
// answers over Socket Mode, so the relay needs no public URL.
//
// A [Bot] posts through the Web API whether or not it is connected. It holds no
// state of any conversation: each button carries its delivery's id, so it works
// after a restart and on any replica.
package slack

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

// via is the channel's name in routes, people and results.
const via = "slack"

// Config says which Slack app a [Bot] is.
type Config struct {
	BotToken string // xoxb-..., for the Web API
	AppToken string // xapp-..., with the scope connections:write
	APIURL   string // https://slack.com/api if empty
}

// A Bot is the channel named "slack". It is an [api.Channel], an [api.Editor],
// an [api.Attacher] and an [api.Reminder].
type Bot struct {
	cfg      Config
	desk     *relay.Desk
	listener *chat.Listener
	log      *slog.Logger
	http     *http.Client
	api      *slack.Client
	self     atomic.Pointer[string] // the bot's user id, known before any event arrives
	clock    chat.Clock
	// badToken is set while Slack refuses the bot token. The socket has a token of
	// its own, so it can stay open all the same.
	badToken atomic.Pointer[failure]
}

// New returns a Bot that takes answers to desk once [Bot.Run] is called.
// Nothing is logged if log is nil.
func New(cfg Config, desk *relay.Desk, log *slog.Logger) *Bot {
	cfg.APIURL = strings.TrimRight(cmp.Or(cfg.APIURL, slack.APIURL), "/") + "/"
	log = cmp.Or(log, slog.New(slog.DiscardHandler)).With("channel", via)
	client := chat.NewHTTPClient()
	b := &Bot{
		cfg:  cfg,
		desk: desk,
		log:  log,
		http: client,
		api:  slack.New(cfg.BotToken, slack.OptionAppLevelToken(cfg.AppToken), slack.OptionAPIURL(cfg.APIURL), slack.OptionHTTPClient(client)),
	}
	b.listener = chat.NewListener(chat.Config{
		Handler: chat.Handler{Desk: desk, Log: log}, Via: via, Platform: platform{b, pacer{}}, Clock: &b.clock, Threads: true,
	})
	return b
}

// State reports whether prompts can go out and answers arrive and, if not, why.
// The detail holds no secret.
func (b *Bot) State() (connected bool, detail string) {
	connected, detail = b.listener.State.Get()
	if why := b.badToken.Load(); connected && why != nil {
		return false, why.Error()
	}
	return connected, detail
}
