package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/slack/slacktest"
)

const (
	person  = "U0ANA"
	channel = "C0AGENTS"
)

// A site is a relay with both bots connected. Its own agent's prompts go to a
// Slack channel, and those of console are printed.
type site struct {
	*stage
	process
	console     agent
	slack       *slacktest.Server
	db          *sql.DB
	binary      string
	dir, source string
}

const masterKey = "YmVuY2htYXJrIG9ubHksIGFuZCBub3Qgc2VjcmV0ISE="

const config = `
listen: ${HANDOFF_LISTEN}
data_dir: .
database_url: %q
master_key: ` + masterKey + `
slack: {bot_token: %s, app_token: %s, api_url: %q}
discord: {bot_token: %s, api_url: %q}
limits: {requests_per_minute: 0, open_requests: 0}
people: {ana: {slack: ` + person + `}}
routes:
  default: {people: [ana], slack_channel: ` + channel + `}
  console: {console: true}
`

// sites starts the build that is measured, and then the one that it is compared with, if any.
func (s *stage) sites() ([]*site, error) {
	si, err := s.site(s.binary)
	if err != nil || s.against == "" {
		return []*site{si}, err
	}
	other, err := s.site(s.against)
	return []*site{si, other}, err
}

// label names a row after the site's build, unless that is the one that is measured.
func (si *site) label(what string) string {
	if si.binary == si.stage.binary {
		return what
	}
	return what + " (" + filepath.Base(si.binary) + ")"
}

func (s *stage) site(binary string) (_ *site, err error) {
	slack, discord := slacktest.New(), discordtest.New()
	s.atClose(slack.Close)
	s.atClose(discord.Close)
	si := &site{stage: s, slack: slack, binary: binary}
	if si.dir, si.source, err = s.newDatabase(); err != nil {
		return nil, err
	}
	databaseURL := ""
	if s.onPostgres {
		databaseURL = si.source
	}
	text := fmt.Sprintf(config, databaseURL, slacktest.BotToken, slacktest.AppToken, slack.APIURL(), discordtest.BotToken, discord.APIURL())
	if err := os.WriteFile(filepath.Join(si.dir, "config.yaml"), []byte(text), 0o600); err != nil {
		return nil, err
	}
	if si.process, err = si.replica(); err != nil {
		return nil, err
	}
	if si.db, err = openDatabase(si.source); err != nil {
		return nil, err
	}
	s.atClose(func() { si.db.Close() })
	si.console = si.agent
	if si.key, err = si.newKey("default", "--route", "default"); err != nil {
		return nil, err
	}
	if si.console.key, err = si.newKey("console", "--route", "console"); err != nil {
		return nil, err
	}
	return si, cmp.Or(slack.Connected(s.ctx), discord.Connected(s.ctx))
}

func (si *site) command(args ...string) *exec.Cmd {
	cmd := exec.Command(si.binary, append(args, "--config", "config.yaml")...)
	cmd.Dir = si.dir
	return cmd
}

// replica starts one more relay on the site's database.
func (si *site) replica() (process, error) {
	p, err := si.launch(si.command("serve"), "HANDOFF_LISTEN")
	p.key = si.key
	return p, err
}

func (si *site) newKey(name string, flags ...string) (string, error) {
	output, err := si.command(append([]string{"keys", "create", name, "--json"}, flags...)...).Output()
	if err != nil {
		return "", fmt.Errorf("create a key: %w", err)
	}
	var made struct{ Key string }
	err = json.Unmarshal(output, &made)
	return made.Key, err
}

// prompt makes a request, and returns as soon as Slack has its prompt. The id
// comes when the call has returned too.
func (si *site) prompt(kind string) (m slacktest.Message, id func() (string, error), err error) {
	mark := strings.ToLower(rand.Text())
	ctx, fail := context.WithCancelCause(si.ctx)
	defer fail(nil)
	var asked string
	var askErr error
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		if asked, askErr = si.askFor(kind, mark); askErr != nil {
			fail(askErr)
		}
	}()
	m, err = si.slack.Prompt(ctx, mark)
	return m, func() (string, error) { <-returned; return asked, askErr }, cmp.Or(context.Cause(ctx), err)
}

func (si *site) approve(m slacktest.Message) error {
	return si.slack.Click(si.ctx, m, "Approve", person)
}

// delivered waits until every prompt and redraw has been sent.
func (si *site) delivered() error {
	return si.until("the prompts to be sent", si.noRows("deliveries WHERE due_at > 0"))
}

// noRows is the condition that nothing is left of "TABLE WHERE ...".
func (si *site) noRows(rows string) func() (bool, error) {
	return func() (none bool, err error) {
		err = si.db.QueryRow("SELECT NOT EXISTS (SELECT 1 FROM " + rows + ")").Scan(&none)
		return none, err
	}
}
