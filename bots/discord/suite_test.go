package discord

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/relay"
)

const (
	ana      = "100000000000000001"
	bo       = "100000000000000002"
	stranger = "100000000000000077"
)

func TestSharedSuite(t *testing.T) {
	t.Parallel()
	bottest.TestChat(t, func(t *testing.T) bottest.ChatDriver { return driver{startDiscord(t)} })
}

func startDiscord(t *testing.T) *bottest.Discord {
	t.Helper()
	d := bottest.StartDiscord()
	t.Cleanup(d.Close)
	return d
}

// background runs f until the test ends or stop is called.
func background(t *testing.T, f func(context.Context)) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { f(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

type driver struct{ *bottest.Discord }

func (driver) Setup() bottest.Setup {
	return bottest.Setup{
		Target: relay.Target{Via: via, Address: ana, Person: "ana"},
		Ana:    ana, Bo: bo, Stranger: stranger,
		Secrets: []string{bottest.DiscordToken},
	}
}

func (d driver) Start(t *testing.T, desk *relay.Desk, log *slog.Logger) relay.Channel {
	t.Helper()
	bot := New(Config{BotToken: bottest.DiscordToken, APIURL: d.APIURL}, desk, log)
	background(t, bot.Run)
	eventually(t, "a connection", func() bool { connected, _ := bot.State(); return connected })
	return bot
}

var (
	// inert matches what Discord does not interpret: escapes, blocks and spans.
	inert   = regexp.MustCompile("(?s)\\\\.|```.*?```|`[^`]*`")
	escaped = regexp.MustCompile(`^\\(.)$`)
)

func shown(content string) string {
	return inert.ReplaceAllStringFunc(content, func(s string) string { return escaped.ReplaceAllString(s, "$1") })
}

func isNote(m bottest.DiscordMessage) bool { return m.FromBot() && (m.Private || m.ReplyTo != "") }

func (d driver) Prompts(text string) []bottest.Prompt {
	var prompts []bottest.Prompt
	for _, m := range slices.Concat(d.Messages(ana), d.Messages(stranger)) {
		if !m.FromBot() || isNote(m) || !strings.Contains(shown(m.Content), text) {
			continue
		}
		p := bottest.Prompt{
			Ref:    relay.Ref{Place: m.ChannelID, ID: m.ID},
			Text:   shown(m.Content),
			Markup: inert.ReplaceAllString(m.Content, ""),
			Native: m,
		}
		for _, b := range m.Buttons {
			p.Buttons = append(p.Buttons, b.Label)
		}
		prompts = append(prompts, p)
	}
	return prompts
}

func (d driver) Press(ctx context.Context, p bottest.Prompt, label, user string) error {
	answer, err := d.Click(ctx, user, p.Native.(bottest.DiscordMessage), label)
	if err == nil && answer.Message != nil && len(answer.Message.Buttons) > 0 {
		_, err = d.Click(ctx, user, *answer.Message, label)
	}
	return err
}

func (d driver) Open(ctx context.Context, p bottest.Prompt, label, user string) (bottest.Submit, error) {
	answer, err := d.Click(ctx, user, p.Native.(bottest.DiscordMessage), label)
	if err == nil && answer.Modal == nil {
		err = fmt.Errorf("%q opened no modal", label)
	}
	return func(ctx context.Context, text, user string) error {
		_, err := d.Submit(ctx, user, answer.Modal, text)
		return err
	}, err
}

func (d driver) Type(_ context.Context, p bottest.Prompt, text, user string) error {
	d.Discord.Type(user, text, p.Ref.ID)
	return nil
}

func (d driver) Redeliver(context.Context) error {
	d.Discord.Redeliver()
	return nil
}

func (d driver) Fail(f bottest.Failure) {
	if f == bottest.FailForGood {
		d.CloseDMs(ana)
		return
	}
	d.Discord.Fail(bottest.DiscordFault{Method: http.MethodPost, Path: "/messages", Status: http.StatusInternalServerError})
}

func (d driver) Notes(user string) []string {
	var notes []string
	for _, m := range d.Messages(user) {
		if isNote(m) {
			notes = append(notes, shown(m.Content))
		}
	}
	return notes
}

func (d driver) Transcript() string {
	var all strings.Builder
	for _, m := range slices.Concat(d.Messages(ana), d.Messages(bo), d.Messages(stranger)) {
		if m.FromBot() {
			fmt.Fprintln(&all, shown(m.Content), m.Buttons, m.Files)
		}
	}
	return all.String()
}

func (d driver) Violations() []string {
	violations := d.Discord.Violations()
	for _, m := range d.Messages(ana) {
		if m.Pings || m.Unfurls {
			violations = append(violations, "a message may ping or unfurl: "+m.Content)
		}
	}
	return violations
}
