package slack_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// An office is a relay with one agent, and a Slack bot that is not yet running.
type office struct {
	*testing.T
	slack *slacktest.Server
	relay *relay.Relay
	agent *relay.Agent
	bot   *slack.Bot
	halt  func() // stops the relay and closes its database
	asked int
}

func newOffice(t *testing.T, targets ...api.Target) *office {
	t.Helper()
	o := &office{T: t, slack: slacktest.New()}
	t.Cleanup(func() {
		o.slack.Close()
		if broken := o.slack.Violations(); len(broken) > 0 {
			t.Errorf("Slack's rules were broken: %q", broken)
		}
	})
	var err error
	o.relay, err = relay.Open(t.Context(), relay.Config{
		DataDir:   dbtest.DataDir(t),
		PublicURL: "http://127.0.0.1",
		People:    map[string]api.Person{"ana": {"slack": ana}, "bo": {"slack": bo, "discord": "2"}},
		Routes: map[string]api.Route{
			"default": {People: []string{"ana", "bo"}, Targets: targets, TypedReplies: true},
		},
	})
	o.must(err)
	key, err := o.relay.Operator().CreateKey(t.Context(), "deploybot", relay.KeyOptions{Plan: "pro", Route: "default"})
	o.must(err)
	o.agent, err = o.relay.Agent(t.Context(), key.Key, "127.0.0.1")
	o.must(err)

	o.bot = slack.New(config(o.slack), o.relay.Desk(), nil)
	stop := channeltest.Background(t, func(ctx context.Context) {
		if err := o.relay.Run(ctx, map[string]api.Channel{"slack": o.bot}); err != nil {
			t.Error(err)
		}
	})
	o.halt = sync.OnceFunc(func() {
		stop()
		o.must(o.relay.Close())
	})
	t.Cleanup(o.halt)
	return o
}

// openOffice is an office whose bot runs.
func openOffice(t *testing.T, target api.Target) *office {
	t.Helper()
	o := newOffice(t, target)
	channeltest.Background(t, o.bot.Run)
	return o
}

func (o *office) must(err error) {
	o.Helper()
	if err != nil {
		o.Fatal(err)
	}
}

func (o *office) until(what string, holds func() bool) {
	o.Helper()
	channeltest.Eventually(o.T, what, holds)
}

func (o *office) limited() context.Context {
	ctx, cancel := context.WithTimeout(o.Context(), channeltest.Timeout)
	o.Cleanup(cancel)
	return ctx
}

// ask returns a request's id and its prompt, once the relay knows where that is.
func (o *office) ask(ask api.Ask) (string, slacktest.Message) {
	o.Helper()
	o.asked++
	mark := fmt.Sprintf("job%03d", o.asked)
	ask.Task = mark + " " + ask.Task
	result, err := o.agent.Ask(o.Context(), ask)
	o.must(err)
	prompt, err := o.slack.Prompt(o.limited(), mark)
	o.must(err)
	o.until("the post to be recorded", func() bool {
		return !slices.ContainsFunc(o.check(result.RequestID, 0).Deliveries, func(d api.Delivery) bool { return d.State != "sent" })
	})
	return result.RequestID, prompt
}

func (o *office) approval() (string, slacktest.Message) {
	o.Helper()
	return o.ask(api.Ask{Kind: api.KindApproval, Task: "Deploy the API"})
}

func (o *office) check(id string, wait time.Duration) api.Result {
	o.Helper()
	result, err := o.agent.Check(o.Context(), api.Check{RequestID: id, WaitSeconds: wait.Seconds()})
	o.must(err)
	return result
}

// is checks a request's status, waiting for any other than pending.
func (o *office) is(id string, want api.Status) api.Result {
	o.Helper()
	wait := channeltest.Timeout
	if want == api.StatusPending {
		wait = 0
	}
	result := o.check(id, wait)
	if result.Status != want {
		o.Fatalf("the request is %s, want %s", result.Status, want)
	}
	return result
}

// reply has ana type in the prompt's thread.
func (o *office) reply(prompt slacktest.Message, r slacktest.Reply) {
	o.Helper()
	r.User, r.Channel, r.Thread = ana, prompt.Channel, prompt.TS
	o.must(o.slack.Type(o.limited(), r))
}

// said waits for a message of the bot's that shows text.
func (o *office) said(text string) slacktest.Message {
	o.Helper()
	m, err := o.slack.Await(o.limited(), func(m slacktest.Message) bool { return fromBot(m) && strings.Contains(m.Shown+m.File, text) })
	if err != nil {
		o.Fatalf("the bot never said %q", text)
	}
	return m
}

func (o *office) timesSaid(text string) int {
	return len(slices.DeleteFunc(o.slack.Messages(), func(m slacktest.Message) bool { return !fromBot(m) || !strings.Contains(m.Shown, text) }))
}
