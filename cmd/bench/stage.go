package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/bottest"
)

const person = "U0ANA"

// A stage owns the processes, databases and stand-ins of one measure.
type stage struct {
	settings
	ctx        context.Context
	dir        string
	onPostgres bool
	progress   io.Writer
	cleanups   []func()
}

func (s *stage) close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
}

func (s *stage) atClose(cleanup func()) { s.cleanups = append(s.cleanups, cleanup) }

func (s *stage) tick() { fmt.Fprint(s.progress, ".") }

// newDatabase returns a new folder, and an SQLite path in it or a Postgres URL.
func (s *stage) newDatabase() (dir, source string, err error) {
	if dir, err = os.MkdirTemp(s.dir, ""); err != nil {
		return "", "", err
	}
	s.atClose(func() { _ = os.RemoveAll(dir) })
	if !s.onPostgres {
		return dir, filepath.Join(dir, "handoff.db"), nil
	}
	database, err := url.Parse(s.postgres)
	if err != nil {
		return "", "", fmt.Errorf("-postgres is not a URL: %w", err)
	}
	server, err := openDatabase(s.postgres)
	if err != nil {
		return "", "", err
	}
	name := "handoff_bench_" + strings.ToLower(rand.Text())
	s.atClose(func() {
		_, _ = server.Exec("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)")
		server.Close()
	})
	_, err = server.ExecContext(s.ctx, "CREATE DATABASE "+name)
	database.Path = "/" + name
	return dir, database.String(), err
}

// A process is a server on a loopback port.
type process struct {
	pid int
	agent
}

// launch starts a program that listens where the named variable says.
func (s *stage) launch(cmd *exec.Cmd, addressVariable string) (process, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return process{}, err
	}
	address := listener.Addr().String()
	listener.Close()
	log, err := os.CreateTemp(cmd.Dir, "output")
	if err != nil {
		return process{}, err
	}
	defer log.Close()
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Environ(), addressVariable+"="+address), log, log
	if err := cmd.Start(); err != nil {
		return process{}, err
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2 * callers}}
	s.atClose(func() {
		client.CloseIdleConnections()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	p := process{cmd.Process.Pid, agent{ctx: s.ctx, http: client, url: "http://" + address}}
	err = s.until("the server to listen", func() (bool, error) {
		response, err := client.Get(p.url + "/healthz")
		return err == nil && response.Body.Close() == nil, nil
	})
	if err != nil {
		output, _ := os.ReadFile(log.Name())
		return process{}, fmt.Errorf("%w\n%s", err, output)
	}
	return p, nil
}

func (s *stage) until(what string, done func() (bool, error)) error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if ok, err := done(); ok || err != nil || s.ctx.Err() != nil {
			return cmp.Or(err, s.ctx.Err())
		}
	}
	return fmt.Errorf("gave up waiting for %s", what)
}

func (s *stage) floor() (process, error) {
	self, err := os.Executable()
	if err != nil {
		return process{}, err
	}
	dir, source, err := s.newDatabase()
	if err != nil {
		return process{}, err
	}
	cmd := exec.Command(self)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), floorDatabase+"="+source)
	return s.launch(cmd, floorAddress)
}

// A site is a relay with both bots connected. Its own agent's prompts go to a
// Slack channel, and those of console are printed.
type site struct {
	*stage
	process
	console     agent
	slack       *bottest.Slack
	dir, source string
}

const masterKey = "YmVuY2htYXJrIG9ubHksIGFuZCBub3Qgc2VjcmV0ISE="

const config = `
listen: ${BENCH_LISTEN}
data_dir: .
database_url: %q
master_key: ` + masterKey + `
slack: {bot_token: %s, app_token: %s, api_url: %q}
discord: {bot_token: %s, api_url: %q}
limits: {requests_per_minute: 0, open_requests: 0}
people: {ana: {slack: ` + person + `}}
routes:
  default: {people: [ana], slack_channel: C0AGENTS}
  console: {console: true}
`

func (s *stage) site() (_ *site, err error) {
	slack, discord := bottest.NewSlack(), bottest.NewDiscord()
	s.atClose(slack.Close)
	s.atClose(discord.Close)
	si := &site{stage: s, slack: slack}
	if si.dir, si.source, err = s.newDatabase(); err != nil {
		return nil, err
	}
	databaseURL := ""
	if s.onPostgres {
		databaseURL = si.source
	}
	text := fmt.Sprintf(config, databaseURL, bottest.SlackBotToken, bottest.SlackAppToken, slack.APIURL(), bottest.DiscordBotToken, discord.APIURL())
	if err := os.WriteFile(filepath.Join(si.dir, "config.yaml"), []byte(text), 0o600); err != nil {
		return nil, err
	}
	if si.process, err = si.replica(); err != nil {
		return nil, err
	}
	si.console = si.agent
	if si.key, err = si.newKey("default"); err != nil {
		return nil, err
	}
	if si.console.key, err = si.newKey("console"); err != nil {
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
	p, err := si.launch(si.command("serve"), "BENCH_LISTEN")
	p.key = si.key
	return p, err
}

// newKey makes a key that is named after its route.
func (si *site) newKey(route string) (string, error) {
	output, err := si.command("keys", "create", route, "--route", route, "--json").Output()
	if err != nil {
		return "", fmt.Errorf("create a key: %w", err)
	}
	var made struct{ Key string }
	err = json.Unmarshal(output, &made)
	return made.Key, err
}

// prompt makes a request, and returns as soon as Slack has its prompt. The id
// comes when the call has returned too.
func (si *site) prompt() (m bottest.SlackMessage, id func() (string, error), err error) {
	mark := strings.ToLower(rand.Text())
	ctx, fail := context.WithCancelCause(si.ctx)
	defer fail(nil)
	var asked string
	var askErr error
	returned := make(chan struct{})
	go func() {
		defer close(returned)
		if asked, askErr = si.ask(mark); askErr != nil {
			fail(askErr)
		}
	}()
	m, err = si.slack.Prompt(ctx, mark)
	return m, func() (string, error) { <-returned; return asked, askErr }, cmp.Or(context.Cause(ctx), err)
}

func (si *site) approve(m bottest.SlackMessage) error {
	return si.slack.Click(si.ctx, m, "Approve", person)
}
