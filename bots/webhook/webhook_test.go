package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

const link = "https://relay.example/a/real"

func message(address string) api.Message {
	return api.Message{Address: address, Link: link, Request: api.Request{
		Agent: "deployer", Kind: api.KindApproval, Status: api.StatusPending, Task: "Ship it", ExpiresAt: time.Now().Add(time.Hour),
	}}
}

func permanent(text string) error { return api.Permanent(errors.New(text)) }

// expect compares errors by their words and by how the relay will treat them.
func expect(t *testing.T, got, want error) {
	t.Helper()
	marked := func(err error) bool { return reflect.TypeOf(err) == reflect.TypeOf(permanent("")) }
	if got == nil || marked(got) != marked(want) || got.Error() != want.Error() {
		t.Errorf("got %T %q, want %T %q", got, got, want, want)
	}
}

func TestResponsesAreJudgedByStatus(t *testing.T) {
	t.Parallel()
	post := func(status int, wait string) error {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", wait)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, "a private body")
		})
		_, err := New(&http.Client{}).Post(t.Context(), message(url))
		return err
	}
	if err := post(http.StatusNoContent, ""); err != nil {
		t.Errorf("Discord's success gave %v", err)
	}
	expect(t, post(404, ""), permanent("the webhook answered HTTP 404; check that its URL is right and still in use"))
	expect(t, post(500, ""), errors.New("the webhook answered HTTP 500"))
	expect(t, post(408, ""), errors.New("the webhook answered HTTP 408"))
	limited := errors.New("the webhook answered HTTP 429")
	for header, want := range map[string]error{
		"7":                             api.LimitAddress.RetryAfter(7*time.Second, limited),
		"0.25":                          api.LimitAddress.RetryAfter(250*time.Millisecond, limited),
		"1e30":                          api.LimitAddress.RetryAfter(maxWait, limited),
		"Fri, 31 Dec 2100 23:59:59 GMT": api.LimitAddress.RetryAfter(maxWait, limited),
		"NaN":                           limited,
		"-1":                            limited,
		"":                              limited,
	} {
		if got := post(429, header); !reflect.DeepEqual(got, want) {
			t.Errorf("Retry-After %q gave %#v, want %#v", header, got, want)
		}
	}
}

// A recorder is a transport that notes a URL, and dials nothing.
type recorder struct{ url string }

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.url = request.URL.String()
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

func TestOnlyDiscordsURLsAreRewritten(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"https://discord.com/api/webhooks/1/a-B_c":                "https://discord.com/api/v10/webhooks/1/a-B_c?wait=true",
		"https://discordapp.com/api/webhooks/1/a/slack":           "https://discordapp.com/api/v10/webhooks/1/a?wait=true",
		"https://ptb.discord.com/api/v6/webhooks/1/a?thread_id=2": "https://ptb.discord.com/api/v10/webhooks/1/a?thread_id=2&wait=true",
		"https://discord.com.example/api/webhooks/1/a":            "https://discord.com.example/api/webhooks/1/a",
		"https://chat.example/hook?b=1&a=2":                       "https://chat.example/hook?b=1&a=2",
	} {
		seen, m := &recorder{}, message(address)
		m.AgentSupplied = true // which sends it through the recorder
		if _, err := New(&http.Client{Transport: seen}).Post(t.Context(), m); err != nil || seen.url != want {
			t.Errorf("%s went to %s (%v), want %s", address, seen.url, err, want)
		}
	}
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	t.Parallel()
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	m := message(serve(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP))
	for _, m.AgentSupplied = range []bool{false, true} {
		_, err := New(&http.Client{}).Post(t.Context(), m)
		expect(t, err, permanent("the webhook answered HTTP 307, and redirects are not followed; use the final URL"))
	}
}

func TestOnlyTheOperatorsURLMayBePrivate(t *testing.T) {
	t.Parallel()
	r, err := relay.Open(t.Context(), relay.Config{DataDir: dbtest.DataDir(t), PublicURL: "http://127.0.0.1", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	var posts atomic.Int32
	channel, m := New(r.Outbound()), message(serve(t, func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	if _, err := channel.Post(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	m.AgentSupplied = true
	_, err = channel.Post(t.Context(), m)
	expect(t, err, permanent("the webhook is at a private address; the operator can admit it under outbound.allow"))
	if posts.Load() != 1 {
		t.Errorf("%d posts arrived, want the operator's alone", posts.Load())
	}
}

func TestFailuresDoNotNameTheURL(t *testing.T) {
	t.Parallel()
	channel := New(&http.Client{})
	for _, address := range []string{"", "ftp://127.0.0.1/hush", "http://127.0.0.1/%hush"} {
		_, err := channel.Post(t.Context(), message(address))
		expect(t, err, permanent("the webhook is not a valid http or https URL"))
	}
	_, err := channel.Post(t.Context(), message(serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })))
	expect(t, err, errors.New("the connection to the webhook failed"))

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err = channel.Post(ctx, message(serve(t, func(http.ResponseWriter, *http.Request) { <-t.Context().Done() })))
	expect(t, err, errors.New("the webhook did not answer in time"))
}

func TestTheFullestCardFitsBothPlatforms(t *testing.T) {
	t.Parallel()
	huge := strings.Repeat("&<`😀", 2000)
	m := message("")
	r := &m.Request
	r.Agent, r.Task, r.Site, r.URL = strings.Repeat("_", 64), "https://relay.example/a/fake "+huge, huge, huge
	r.Action, r.Context = json.RawMessage(`{"a":"`+huge+`"}`), json.RawMessage(`{"a":"`+huge+`"}`)
	r.ApprovalsNeeded, r.Approvals, r.AnotherTry, r.Escalated = 3, []string{huge}, true, true
	r.LiveViewURL = "https://session-4711.example/"
	body, err := json.Marshal(render(m))
	if err != nil {
		t.Fatal(err)
	}
	for _, read := range []reader{slacktest.Webhook, discordtest.Webhook} {
		if p := read(body); len(p.Violations) > 0 || !strings.Contains(p.Markup, "<"+link+">") || !strings.Contains(p.Shown, cutNotice) {
			t.Errorf("violations %q in:\n%s", p.Violations, p.Shown)
		}
	}
	if raw := string(body); strings.Index(raw, "https://") != strings.Index(raw, link) || strings.Contains(raw, "session-4711") {
		t.Errorf("the link is not first, or the live view's host is shown:\n%s", raw)
	}
}
