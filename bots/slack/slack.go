// Package slack puts requests in front of people in Slack, and takes their
// answers over Socket Mode, so the relay needs no public URL.
//
// A [Bot] posts through the Web API whether or not it is connected. It holds no
// state of any conversation: each button carries its delivery's id, so it works
// after a restart and on any replica.
package slack

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/bots/internal/reply"
	"github.com/handoff/handoff/bots/internal/supervise"
	"github.com/handoff/handoff/relay"
)

// via is the channel's name in routes, people and results.
const via = "slack"

const (
	callTimeout = 10 * time.Second
	// idleConnections spares a burst of posts a TLS handshake each.
	idleConnections = 64
)

// Config says which Slack app a [Bot] is.
type Config struct {
	BotToken string // xoxb-..., for the Web API
	AppToken string // xapp-..., with the scope connections:write
	APIURL   string // https://slack.com/api if empty
}

// A Bot is the channel named "slack". It is a [relay.Channel], a [relay.Editor],
// a [relay.Attacher] and a [relay.Reminder].
type Bot struct {
	cfg     Config
	desk    *relay.Desk
	replies reply.Handler
	log     *slog.Logger
	http    *http.Client
	api     *slack.Client
	state   *supervise.State
	self    atomic.Pointer[string] // the bot's user id, known before any event arrives
	clock   clock
	// badToken is set while Slack refuses the bot token. The socket has a token of
	// its own, so it can stay open all the same.
	badToken atomic.Pointer[failure]
}

// New returns a Bot that takes answers to desk once [Bot.Run] is called.
// Nothing is logged if log is nil.
func New(cfg Config, desk *relay.Desk, log *slog.Logger) *Bot {
	cfg.APIURL = strings.TrimRight(cmp.Or(cfg.APIURL, slack.APIURL), "/") + "/"
	log = cmp.Or(log, slog.New(slog.DiscardHandler)).With("channel", via)
	client := &http.Client{Timeout: callTimeout, Transport: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		MaxIdleConnsPerHost: idleConnections,
		IdleConnTimeout:     time.Minute,
	}}
	return &Bot{
		cfg:     cfg,
		desk:    desk,
		replies: reply.Handler{Desk: desk, Log: log},
		log:     log,
		http:    client,
		api:     slack.New(cfg.BotToken, slack.OptionAppLevelToken(cfg.AppToken), slack.OptionAPIURL(cfg.APIURL), slack.OptionHTTPClient(client)),
		state:   supervise.NewState(log),
	}
}

// State reports whether prompts can go out and answers arrive and, if not, why.
// The detail holds no secret.
func (b *Bot) State() (connected bool, detail string) {
	connected, detail = b.state.Get()
	if why := b.badToken.Load(); connected && why != nil {
		return false, why.Error()
	}
	return connected, detail
}

// Post sends a prompt to a channel or, if the address is a user id, as a DM.
func (b *Bot) Post(ctx context.Context, m relay.Message) (relay.Ref, error) {
	text, blocks := prompt(m)
	return b.post(ctx, m.Address, inert(text), slack.MsgOptionBlocks(blocks...))
}

// Remind replies in the prompt's thread. It mentions the person in a DM too, as
// they may not be following a thread that they have not written in.
func (b *Bot) Remind(ctx context.Context, prompt relay.Ref, m relay.Message) (relay.Ref, error) {
	text := "⏰ " + blockkit.Escape(card.Reminder(m)) + mentions(m)
	return b.post(ctx, prompt.Place, slack.MsgOptionTS(prompt.ID), inert(text),
		slack.MsgOptionBlocks(slack.NewSectionBlock(blockkit.Markup(text), nil, nil)))
}

func (b *Bot) post(ctx context.Context, address string, content ...slack.MsgOption) (relay.Ref, error) {
	start := time.Now()
	// The reply names a DM by its own id, which is the one that edits need.
	place, ts, err := b.api.PostMessageContext(ctx, address, content...)
	if err := b.forRelay(err); err != nil {
		return relay.Ref{}, err
	}
	if ts == "" {
		return relay.Ref{}, errUnreadable
	}
	b.clock.learn(ts, start, time.Now())
	return relay.Ref{Place: place, ID: ts}, nil
}

// Edit redraws a prompt.
func (b *Bot) Edit(ctx context.Context, ref relay.Ref, m relay.Message) error {
	return b.forRelay(b.redraw(ctx, ref, m))
}

func (b *Bot) redraw(ctx context.Context, ref relay.Ref, m relay.Message) error {
	text, blocks := prompt(m)
	_, _, _, err := b.api.UpdateMessageContext(ctx, ref.Place, ref.ID, inert(text), slack.MsgOptionBlocks(blocks...))
	return err
}

// inert sets a message's escaped top-level text, and keeps Slack from
// formatting it, finding links in it or fetching any. An edit has to repeat it.
func inert(text string) slack.MsgOption {
	return slack.MsgOptionCompose(
		slack.MsgOptionText(text, false),
		slack.MsgOptionDisableMarkdown(),
		slack.MsgOptionParse(false),
		slack.MsgOptionDisableLinkUnfurl(),
		slack.MsgOptionDisableMediaUnfurl(),
	)
}

// patiently repeats a call for as long as Slack asks for a wait. It is for the
// calls that the relay does not retry one by one.
func patiently(ctx context.Context, call func() error) error {
	for {
		err := call()
		if err == nil {
			return nil
		}
		if wait := explain(err, botTokenSetting).wait; wait == 0 || !supervise.Sleep(ctx, wait) {
			return err
		}
	}
}
