package relay_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// A receiver answers with its statuses in turn, then with the last one.
type receiver struct {
	*httptest.Server
	mu    sync.Mutex
	posts []post
}

type post struct {
	header http.Header
	body   []byte
	Type   string
	Data   api.Result
}

func newReceiver(t *testing.T, statuses ...int) *receiver {
	r := &receiver{}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		p := post{header: req.Header}
		p.body, _ = io.ReadAll(req.Body)
		_ = json.Unmarshal(p.body, &p)
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(statuses) > 0 {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(statuses[min(len(r.posts), len(statuses)-1)])
		}
		r.posts = append(r.posts, p)
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) got() []post {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.posts)
}

func (r *receiver) await(t *testing.T, n int) []post {
	t.Helper()
	eventually(t, "the callbacks", func() bool { return len(r.got()) >= n })
	return r.got()
}

func (p post) signedWith(secret string) bool {
	return must(webhooks.NewWebhook(secret)).VerifyIgnoringTimestamp(p.body, p.header) == nil
}

func TestEachStatusIsCalledBackSignedAndWithoutTheCode(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key, hook := w.key(relay.KeyOptions{}), newReceiver(t)
		id, m := w.ask(w.as(key.Key), api.Ask{Kind: api.KindCode, CallbackURL: hook.URL})
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "MARKER-CODE"}))
		hook.await(t, 1)
		w.check(w.as(key.Key), id)
		for i, p := range hook.await(t, 2) {
			want := []api.Status{api.StatusCodeReady, api.StatusDone}[i]
			equal(t, "event", []any{p.Type, p.Data.Status, p.Data.RequestID, p.Data.Version}, []any{"request." + string(want), want, id, i + 2})
			check(must(webhooks.NewWebhook(key.SigningSecret)).Verify(p.body, p.header))
			equal(t, "code in the body", strings.Contains(string(p.body), "MARKER"), false)
		}
	})
}

func TestACallbackIsRetriedUntil2xxOr410(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		flaky, gone := newReceiver(t, 503, 307, 204), newReceiver(t, 410)
		for _, hook := range []*receiver{flaky, gone} {
			id, _ := w.ask(agent, api.Ask{CallbackURL: hook.URL})
			must(agent.Cancel(t.Context(), api.Cancel{RequestID: id}))
		}
		eventually(t, "three tries", func() bool { w.pass(time.Second); return len(flaky.got()) == 3 })
		w.settle()
		w.pass(3 * time.Hour)
		w.settle()
		posts := flaky.got()
		equal(t, "tries", []int{len(posts), len(gone.got())}, []int{3, 1})
		equal(t, "id of the last try", posts[2].header.Get("webhook-id"), posts[0].header.Get("webhook-id"))
	})
}

func TestACallbackIsGivenUpAfterADay(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		hook := newReceiver(t, 500)
		_, m := w.ask(w.agent("default"), api.Ask{CallbackURL: hook.URL + "/marker-token"})
		check(w.act(ana, m, deny))
		eventually(t, "the first failure", func() bool { return strings.Contains(w.log.String(), "try=1 for_good=false") })
		w.settle()
		w.pass(24 * time.Hour)
		eventually(t, "the last failure", func() bool { return strings.Contains(w.log.String(), "for_good=true") })
		tries := len(hook.got())
		w.pass(24 * time.Hour)
		w.settle()
		equal(t, "tries", len(hook.got()), tries)
		equal(t, "URL in the log", strings.Contains(w.log.String(), "marker-token"), false)
	})
}

func TestACallbackCannotReachInside(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		hook := newReceiver(t)
		key := w.key(relay.KeyOptions{}).Key
		_, m := w.ask(w.as(key), api.Ask{CallbackURL: hook.URL})
		w.stop()
		w.cfg.OutboundAllow = nil
		w.start()
		refused(t, errOf(w.as(key).Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: "x", CallbackURL: hook.URL})), api.Forbidden, "outbound.allow")

		check(w.act(ana, m, deny)) // its URL was accepted, so only the dialer stands in the way
		eventually(t, "the refusal", func() bool { return strings.Contains(w.log.String(), "the address is private") })
		equal(t, "posts", len(hook.got()), 0)
	})
}
