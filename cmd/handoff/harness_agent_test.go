package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An agent is the official MCP client, which shares no code with the server.
type agent struct {
	t       *testing.T
	session *mcp.ClientSession
}

type arguments map[string]any

// A result holds the fields that tests read, named as the tools promise them.
type result struct {
	ID          string `json:"request_id"`
	Status      string `json:"status"`
	AnsweredBy  string `json:"answered_by"`
	AnsweredVia string `json:"answered_via"`
	Note        string `json:"note"`
	Answer      string `json:"answer"`
	Code        string `json:"code"`
	Unreachable bool   `json:"unreachable"`
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

func (p *process) connect(key string) (agent, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(testContext(p.t), &mcp.StreamableClientTransport{
		Endpoint: p.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(key)},
	}, nil)
	if err == nil {
		p.t.Cleanup(func() { session.Close() })
	}
	return agent{p.t, session}, err
}

func (p *process) agent(key string) agent {
	p.t.Helper()
	a, err := p.connect(key)
	check(p.t, err)
	return a
}

// try calls a tool and decodes its result. A refusal is an error with the tool's text.
func (a agent) try(ctx context.Context, tool string, args arguments, into any) error {
	reply, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return err
	}
	if reply.IsError {
		return errors.New(reply.Content[0].(*mcp.TextContent).Text)
	}
	structured, err := json.Marshal(reply.StructuredContent)
	if err != nil {
		return err
	}
	return json.Unmarshal(structured, into)
}

func (a agent) call(tool string, args arguments) (got result) {
	a.t.Helper()
	check(a.t, a.try(testContext(a.t), tool, args, &got))
	return got
}

// delivered waits until the relay has recorded each post. A typed reply is tied
// to its prompt by that record, and a test can type faster than it is written.
func (a agent) delivered(id string) {
	a.t.Helper()
	type delivery struct{ State string }
	eventually(a.t, "every delivery", func() bool {
		var got struct{ Deliveries []delivery }
		check(a.t, a.try(testContext(a.t), "check_request", arguments{"request_id": id}, &got))
		return !slices.ContainsFunc(got.Deliveries, func(d delivery) bool { return d.State != "sent" })
	})
}

// ask makes a request and returns its id.
func (a agent) ask(args arguments) string {
	a.t.Helper()
	return a.call("request_human", args).ID
}

// wait returns once the request is no longer pending, or can reach nobody.
func (a agent) wait(id string) (got result) {
	a.t.Helper()
	eventually(a.t, "the end of "+id, func() bool {
		got = a.call("check_request", arguments{"request_id": id, "wait_seconds": 45})
		return got.Status != "pending" || got.Unreachable
	})
	return got
}

// start begins a call, and returns a function that waits for its result.
func (a agent) start(tool string, args arguments) func() result {
	var got result
	var err error
	var call sync.WaitGroup
	ctx := testContext(a.t)
	call.Go(func() { err = a.try(ctx, tool, args, &got) })
	return func() result {
		a.t.Helper()
		call.Wait()
		check(a.t, err)
		return got
	}
}
