package webhook

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

func TestSharedSuite(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]reader{"Slack": slacktest.Webhook, "Discord": discordtest.Webhook} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			channeltest.TestLinks(t, channeltest.WithPrompt, func(t *testing.T) channeltest.Inbox {
				h := &hook{read: read}
				h.url = serve(t, h.receive)
				return h
			})
		})
	}
}

const secretPath = "/services/T0/B0/hush"

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL + secretPath
}

type reader func(body []byte) bottest.WebhookMessage

// A hook is one platform's incoming webhook.
type hook struct {
	url  string
	read reader

	mu         sync.Mutex
	received   []channeltest.Prompt
	violations []string
	failure    channeltest.Failure
}

func (h *hook) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json":
		http.Error(w, "invalid_payload", http.StatusBadRequest)
	case h.failure == channeltest.FailOnce:
		h.failure = 0
		w.WriteHeader(http.StatusBadGateway)
	case h.failure == channeltest.FailPermanently:
		http.Error(w, "no_service "+secretPath, http.StatusNotFound)
	default:
		m := h.read(body)
		h.received = append(h.received, channeltest.Prompt{Text: m.Shown, Markup: m.Markup})
		h.violations = append(h.violations, m.Violations...)
	}
}

func (h *hook) Setup() channeltest.Setup {
	return channeltest.Setup{Target: api.Target{Via: "webhook", Address: h.url, Link: true}, Secrets: []string{secretPath}}
}

func (h *hook) Channel() api.Channel { return New(&http.Client{}) }

func (h *hook) Received() []channeltest.Prompt {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.received)
}

func (h *hook) Fail(failure channeltest.Failure) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failure = failure
}

func (h *hook) Violations() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.violations)
}
