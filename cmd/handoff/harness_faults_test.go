package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/models/dbtest"
)

// A cable carries connections to a new Postgres database, and can be made to fail.
type cable struct {
	url string

	mu    sync.Mutex
	state cableState
	lines []*cableLine
}

type cableState int

const (
	sound cableState = iota
	// cut closes every connection, as a crash of the server does.
	cut
	// silent leaves connections open and never carries their bytes again, even once
	// new ones work, as after a failover. Only a deadline ends that outage.
	silent
)

type cableLine struct {
	near, far net.Conn
	lost      bool
}

func newCable(t *testing.T) *cable {
	database, err := url.Parse(dbtest.Postgres(t))
	check(t, err)
	listener, err := net.Listen("tcp", freePort)
	check(t, err)
	server := database.Host
	database.Host = listener.Addr().String()
	c := &cable{url: database.String()}
	t.Cleanup(func() {
		listener.Close()
		c.set(cut)
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", server)
			if err != nil {
				near.Close()
				continue
			}
			line := &cableLine{near: near, far: far}
			c.mu.Lock()
			c.lines = append(c.lines, line)
			line.suffer(c.state)
			c.mu.Unlock()
			go c.carry(line, near, far)
			go c.carry(line, far, near)
		}
	}()
	return c
}

func (c *cable) set(state cableState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state = state
	for _, line := range c.lines {
		line.suffer(state)
	}
}

func (l *cableLine) suffer(state cableState) {
	if state == sound {
		return
	}
	l.lost = true
	l.far.Close()
	if state == cut {
		l.near.Close()
	}
}

func (c *cable) carry(line *cableLine, from, to net.Conn) {
	_, _ = io.Copy(to, from) // it ends when either side is closed
	c.mu.Lock()
	defer c.mu.Unlock()
	if !line.lost {
		line.suffer(cut)
	}
}

// A recorder is a receiver that keeps every body, and then lets respond answer.
type recorder struct {
	url    string
	bodies output
}

// recorder needs an idle team, as it lets the relay reach all of loopback.
func (tm *team) recorder(respond http.HandlerFunc) *recorder {
	rec := &recorder{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			_, _ = rec.bodies.Write(append(body, '\n'))
			respond(w, r)
		}
	}))
	tm.t.Cleanup(server.Close)
	tm.edit(`outbound: .*`, "outbound: {allow: [127.0.0.1/32]}")
	rec.url = server.URL
	return rec
}

func accept(http.ResponseWriter, *http.Request) {}

// count returns how many bodies have held all these parts.
func (rec *recorder) count(parts ...string) (n int) {
	for body := range strings.Lines(rec.bodies.String()) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(body, part) }) {
			n++
		}
	}
	return n
}

// A response is what came back over HTTP, whatever its status.
type response struct {
	status int
	body   string
}

// send takes headers as names and values in turn.
func send(ctx context.Context, method, address, body string, headers ...string) (response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	got, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer got.Body.Close()
	read, err := io.ReadAll(got.Body)
	return response{got.StatusCode, string(read)}, err
}

func (p *process) send(method, path, body string, headers ...string) response {
	p.t.Helper()
	got, err := send(patient(p.t), method, p.url+path, body, headers...)
	check(p.t, err)
	return got
}

// rest calls a tool once, with no session that a crash could end.
func rest(ctx context.Context, relayURL, key, tool string, args arguments) (got result, err error) {
	var body bytes.Buffer
	if err := json.NewEncoder(&body).Encode(args); err != nil {
		return got, err
	}
	reply, err := send(ctx, http.MethodPost, relayURL+"/api/run/"+tool, body.String(), "X-API-Key", key)
	if err != nil {
		return got, err
	}
	if reply.status != http.StatusOK {
		return got, fmt.Errorf("%d %s", reply.status, reply.body)
	}
	return got, json.Unmarshal([]byte(reply.body), &got)
}

func (p *process) awaitReadiness(status int) {
	p.t.Helper()
	eventually(p.t, fmt.Sprint("a ", status, " from /readyz"), func() bool { return p.send(http.MethodGet, "/readyz", "").status == status })
}

// said counts the messages in Slack and in ana's Discord DM that hold these words.
func (tm *team) said(words string) (inSlack, inDiscord int) {
	for _, m := range tm.slack.Messages() {
		if strings.Contains(m.Text+m.Shown, words) {
			inSlack++
		}
	}
	for _, m := range tm.discord.Messages(anaDiscord) {
		if strings.Contains(m.Content, words) {
			inDiscord++
		}
	}
	return inSlack, inDiscord
}

func (tm *team) awaitSaid(words string, inSlack, inDiscord int) {
	tm.t.Helper()
	eventually(tm.t, fmt.Sprintf("%q, %d times in Slack and %d in Discord", words, inSlack, inDiscord), func() bool {
		s, d := tm.said(words)
		return s >= inSlack && d >= inDiscord
	})
}

func inThread(prompt bottest.SlackMessage, text string) bottest.SlackReply {
	return bottest.SlackReply{User: anaSlack, Channel: prompt.Channel, Thread: prompt.TS, Text: text}
}
