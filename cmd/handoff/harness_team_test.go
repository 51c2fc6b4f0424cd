package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/relay"
)

const (
	anaSlack, anaDiscord = "U0ANA", "100000000000000001"
	boSlack, boDiscord   = "U0BO", "100000000000000002"
	room                 = "C0AGENTS"
)

// A team is a running relay with both stand-ins, an agent, and a receiver for
// callbacks. The default route reaches ana in a Slack channel and a Discord DM;
// the route bo reaches bo in a Discord DM.
type team struct {
	install
	slack       *bottest.Slack
	discord     *bottest.Discord
	relay       *process
	credentials relay.Credentials
	agent       agent
	callbackURL string
	callbacks   chan post
}

type post struct {
	header http.Header
	body   []byte
}

// newTeam takes further routes, a line each, as in "pair: {people: [ana, bo]}".
func newTeam(t *testing.T, databaseURL string, routes ...string) *team {
	t.Helper()
	tm := newIdleTeam(t, databaseURL, routes...)
	tm.start()
	return tm
}

// newIdleTeam leaves the relay to be started, so that its config can be edited first.
func newIdleTeam(t *testing.T, databaseURL string, routes ...string) *team {
	t.Helper()
	tm := &team{slack: bottest.NewSlack(), discord: bottest.NewDiscord(), callbacks: make(chan post, 100)}
	tm.discord.SetAccount(bottest.DiscordAccount{
		SessionsLeft: 1000,
		Users:        map[string]string{anaDiscord: "ana", boDiscord: "bo"},
		Servers:      map[string][]string{"1": {anaDiscord, boDiscord}},
	})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			tm.callbacks <- post{r.Header, body}
		}
	}))
	tm.callbackURL = receiver.URL
	t.Cleanup(func() {
		if broken := append(tm.slack.Violations(), tm.discord.Violations()...); len(broken) > 0 {
			t.Errorf("the bots broke the platforms' rules: %q", broken)
		}
		tm.slack.Close()
		tm.discord.Close()
		receiver.Close()
	})

	settings := fmt.Sprintf(`
slack: {bot_token: %s, app_token: %s, api_url: %q}
discord: {bot_token: %s, api_url: %q}
outbound: {allow: [%q]}
people:
  ana: {slack: %s, discord: %s}
  bo: {slack: %s, discord: %s}
routes:
  default: {people: [ana], slack_channel: %s}
  bo: {people: [bo], via: [discord]}`,
		bottest.SlackBotToken, bottest.SlackAppToken, tm.slack.APIURL(), bottest.DiscordBotToken, tm.discord.APIURL(),
		receiver.Listener.Addr(), anaSlack, anaDiscord, boSlack, boDiscord, room)
	for _, route := range routes {
		settings += "\n  " + route
	}
	tm.install = newInstall(t, databaseURL, settings)
	tm.credentials = tm.key("deployer")
	return tm
}

// start starts the relay, for the first time or again, and connects the agent.
func (tm *team) start() {
	tm.t.Helper()
	tm.relay = tm.serve()
	// The stand-ins may not have noticed yet that an earlier relay has gone.
	tm.relay.await(&tm.relay.stderr, `(?s)msg=connected.*msg=connected`)
	check(tm.t, tm.slack.Connected(patient(tm.t)))
	check(tm.t, tm.discord.Connected(patient(tm.t)))
	tm.agent = tm.relay.agent(tm.credentials.Key)
}

func (tm *team) slackPrompt(words string) bottest.SlackMessage {
	tm.t.Helper()
	prompt, err := tm.slack.Prompt(patient(tm.t), words)
	check(tm.t, err)
	return prompt
}

func (tm *team) discordPrompt(user, words string) bottest.DiscordMessage {
	tm.t.Helper()
	prompt, err := tm.discord.Prompt(patient(tm.t), user, words)
	check(tm.t, err)
	return prompt
}

type callback struct {
	Type string `json:"type"`
	Data result `json:"data"`
}

// callback returns the next one, once the reference library has verified it.
func (tm *team) callback() callback {
	tm.t.Helper()
	verifier, err := standardwebhooks.NewWebhook(tm.credentials.SigningSecret)
	check(tm.t, err)
	var got callback
	select {
	case p := <-tm.callbacks:
		check(tm.t, verifier.Verify(p.body, p.header))
		check(tm.t, json.Unmarshal(p.body, &got))
	case <-patient(tm.t).Done():
		tm.t.Fatal("no callback came")
	}
	return got
}
