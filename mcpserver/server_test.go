package mcpserver_test

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// A site is a running relay behind its HTTP server, with one key, whose prompts
// come to the test.
type site struct {
	t       *testing.T
	relay   *relay.Relay
	url     string
	key     string
	prompts chan api.Message
}

func (s *site) Post(_ context.Context, m api.Message) (api.Ref, error) {
	s.prompts <- m
	return api.Ref{}, nil
}

func (*site) State() (bool, string) { return false, "the token was refused" }

func newSite(t *testing.T) *site {
	t.Helper()
	t.Parallel()
	return newSerialSite(t)
}

// newSerialSite is for a test that measures the process's memory.
func newSerialSite(t *testing.T) *site {
	t.Helper()
	r, err := relay.Open(t.Context(), relay.Config{
		DataDir:   dbtest.DataDir(t),
		People:    map[string]api.Person{"ana": {"chat": "ana"}},
		Routes:    map[string]api.Route{"default": {People: []string{"ana"}, Targets: []api.Target{{Via: "chat", Address: "room"}}}},
		Anonymous: relay.Anonymous{Enabled: true, Signup: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	s := &site{t: t, relay: r, prompts: make(chan api.Message, 100)}
	s.key = s.newKey(relay.KeyOptions{})
	server := httptest.NewServer(mcpserver.New(r, mcpserver.Config{
		PublicURL:      "https://relay.example",
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("10.0.0.0/8")},
		Bots:           map[string]mcpserver.Bot{"chat": s},
		ProgressEvery:  50 * time.Millisecond,
	}))
	s.url = server.URL
	var running sync.WaitGroup
	running.Go(func() { _ = r.Run(t.Context(), map[string]api.Channel{"chat": s}) })
	t.Cleanup(func() {
		r.Drain()
		server.Close()
		running.Wait()
		_ = r.Close()
	})
	return s
}

func (s *site) newKey(options relay.KeyOptions) string {
	s.t.Helper()
	credentials, err := s.relay.Operator().CreateKey(s.t.Context(), "bot-"+rand.Text(), options)
	if err != nil {
		s.t.Fatal(err)
	}
	return credentials.Key
}

func (s *site) prompt() api.Message {
	s.t.Helper()
	select {
	case m := <-s.prompts:
		return m
	case <-time.After(30 * time.Second):
		s.t.Fatal("no prompt came")
		return api.Message{}
	}
}

func (s *site) answer(m api.Message, in api.Input) {
	s.t.Helper()
	if _, err := s.relay.Desk().Act(s.t.Context(), api.Event{User: api.User{Via: "chat", ID: "ana"}, DeliveryID: m.DeliveryID}, in); err != nil {
		s.t.Error(err)
	}
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes one HTTP call. Headers come as name, value, name, value.
func (s *site) send(method, path, body string, headers ...string) reply {
	s.t.Helper()
	request, _ := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (s *site) run(tool, arguments string) reply {
	s.t.Helper()
	return s.send("POST", "/api/run/"+tool, arguments, "Authorization", "Bearer "+s.key)
}

func (s *site) rpc(key, message string) reply {
	return s.send("POST", "/mcp", message, "X-API-Key", key, "Accept", "application/json, text/event-stream")
}

func (r reply) want(t *testing.T, status int, part string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %.300s, want %d with %q", r.status, r.body, status, part)
	}
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

// connect uses the official SDK, which shares no code with the server's library.
func (s *site) connect(key string, options *sdk.ClientOptions) *sdk.ClientSession {
	s.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: s.url + "/mcp", HTTPClient: &http.Client{Transport: bearer(key)}}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, options).Connect(s.t.Context(), transport, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = session.Close() })
	return session
}

func call(t *testing.T, session *sdk.ClientSession, tool, arguments string) (*sdk.CallToolResult, string) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil || len(result.Content) != 1 {
		t.Fatalf("%s: got %+v, %v", tool, result, err)
	}
	return result, result.Content[0].(*sdk.TextContent).Text
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}
