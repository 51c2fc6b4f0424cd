package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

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
	got, err := send(testContext(p.t), method, p.url+path, body, headers...)
	check(p.t, err)
	return got
}

// get returns the body of a page that must be there.
func get(t *testing.T, url string) string {
	t.Helper()
	got, err := send(testContext(t), http.MethodGet, url, "")
	check(t, err)
	equal(t, got.status, http.StatusOK)
	return got.body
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

func (p *process) waitForReadiness(status int) {
	p.t.Helper()
	eventually(p.t, fmt.Sprint("a ", status, " from /readyz"), func() bool { return p.send(http.MethodGet, "/readyz", "").status == status })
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
