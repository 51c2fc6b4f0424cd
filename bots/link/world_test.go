package link_test

import (
	"context"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/link"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// prefix is where the proxy in front of every test's relay puts it.
const prefix = "/handoff"

// A world is a real relay with the page, behind a proxy that strips a path
// prefix and rewrites the Host.
type world struct {
	*testing.T
	relay   *relay.Relay
	agent   *relay.Agent
	origin  string
	logFile string
	links   outbox
	ahead   atomic.Int64 // how far the relay's clock has been moved on
	trusted atomic.Int64 // how many requests the page has vouched for
}

type outbox chan string

func (o outbox) Post(_ context.Context, m api.Message) (api.Ref, error) {
	o <- m.Link
	return api.Ref{}, nil
}

// newWorld sends a link to each of people, all of whom must approve. Without
// any, it sends one link that is nobody's own.
func newWorld(t *testing.T, people ...string) *world {
	t.Helper()
	w := &world{T: t, links: make(outbox, 10), logFile: filepath.Join(t.TempDir(), "log")}
	logFile, err := os.Create(w.logFile)
	w.must(err)
	t.Cleanup(func() { logFile.Close() })
	log := slog.New(slog.NewTextHandler(logFile, &slog.HandlerOptions{Level: slog.LevelDebug}))

	route := api.Route{People: people, Approvals: len(people)}
	known := map[string]api.Person{}
	for _, name := range people {
		known[name] = api.Person{"console": name}
		route.Targets = append(route.Targets, api.Target{Via: "console", Address: name, Person: name, Link: true})
	}
	if len(people) == 0 {
		route.Targets = []api.Target{{Via: "console", Link: true}}
	}
	server := httptest.NewUnstartedServer(nil)
	w.origin = "http://" + server.Listener.Addr().String()
	w.relay, err = relay.Open(t.Context(), relay.Config{
		DataDir: dbtest.DataDir(t), PublicURL: w.origin + prefix, Log: log,
		People: known, Routes: map[string]api.Route{"default": route},
		Now: func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) },
	})
	w.must(err)
	t.Cleanup(func() { w.relay.Close() })

	page := http.StripPrefix(prefix, link.New(w.relay.Desk(), w.origin+prefix, func(*http.Request) { w.trusted.Add(1) }, log))
	server.Config.Handler = http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		r.Host = "relay.internal:8080"
		page.ServeHTTP(rw, r)
	})
	server.Start()
	t.Cleanup(server.Close)

	key, err := w.relay.Operator().CreateKey(t.Context(), "deploy-bot", relay.KeyOptions{})
	w.must(err)
	w.agent, err = w.relay.Agent(t.Context(), key.Key, "127.0.0.1")
	w.must(err)
	stopped := make(chan error, 1)
	go func() { stopped <- w.relay.Run(t.Context(), map[string]api.Channel{"console": w.links}) }()
	t.Cleanup(func() { w.must(<-stopped) })
	return w
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// ask returns a new request's id and its first link.
func (w *world) ask(ask api.Ask) (id, address string) {
	w.Helper()
	result, err := w.agent.Ask(w.Context(), ask)
	w.must(err)
	return result.RequestID, w.nextLink()
}

func (w *world) nextLink() string {
	w.Helper()
	select {
	case address := <-w.links:
		return address
	case <-time.After(time.Minute):
		w.Fatal("no link was sent")
		return ""
	}
}

// is checks a request's status, and returns the rest of it.
func (w *world) is(id string, want api.Status) api.Result {
	w.Helper()
	result, err := w.agent.Check(w.Context(), api.Check{RequestID: id})
	w.must(err)
	if result.Status != want {
		w.Fatalf("the request is %s, want %s", result.Status, want)
	}
	return result
}

func (w *world) cancel(id string) {
	w.Helper()
	_, err := w.agent.Cancel(w.Context(), api.Cancel{RequestID: id})
	w.must(err)
}

// A reply is a response, after any redirect.
type reply struct {
	*http.Response
	w      *world
	markup string
}

func (w *world) send(method, address, body string, header http.Header) reply {
	w.Helper()
	request, err := http.NewRequestWithContext(w.Context(), method, address, strings.NewReader(body))
	w.must(err)
	request.Header = header.Clone()
	if body != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := http.DefaultClient.Do(request)
	w.must(err)
	defer response.Body.Close()
	markup, err := io.ReadAll(response.Body)
	w.must(err)
	return reply{response, w, string(markup)}
}

func (w *world) open(address string) reply {
	w.Helper()
	return w.send(http.MethodGet, address, "", http.Header{})
}

func (w *world) post(address, body string) reply {
	w.Helper()
	return w.send(http.MethodPost, address, body, http.Header{"Origin": {w.origin}})
}

var formPattern = regexp.MustCompile(`(?s)<button name="button" value="(\w+)"[^>]*>(.*?)</button>`)

// press submits the form whose button has that label.
func (r reply) press(label, text string) reply {
	r.w.Helper()
	for _, form := range formPattern.FindAllStringSubmatch(r.markup, -1) {
		if html.UnescapeString(form[2]) == label {
			return r.w.post(r.Request.URL.String(), url.Values{"button": {form[1]}, "text": {text}}.Encode())
		}
	}
	r.w.Fatalf("no button %q in:\n%s", label, r.markup)
	return r
}

func (r reply) says(status int, texts ...string) reply {
	r.w.Helper()
	if r.StatusCode != status {
		r.w.Fatalf("status %d, want %d:\n%s", r.StatusCode, status, r.markup)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(r.markup), text) {
			r.w.Fatalf("%q is not in:\n%s", text, r.markup)
		}
	}
	return r
}

func (r reply) lacks(markups ...string) reply {
	r.w.Helper()
	for _, markup := range markups {
		if strings.Contains(r.markup, markup) {
			r.w.Fatalf("%q is in:\n%s", markup, r.markup)
		}
	}
	return r
}
