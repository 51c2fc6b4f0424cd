package relay_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// Not parallel, as it measures the process's allocations.
func TestLengthsAreCheckedFirst(t *testing.T) {
	ctx := t.Context()
	r, err := relay.Open(ctx, relay.Config{DataDir: dbtest.DataDir(t), Routes: map[string]api.Route{"default": {}}})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	key, err := r.Operator().CreateKey(ctx, "bot", relay.KeyOptions{Policy: []byte(`{"version": "1", "tools": {"*": {"rules": [{"when": "has(input.x)", "action": "deny"}]}}}`)})
	if err != nil {
		t.Fatal(err)
	}
	a, err := r.Agent(ctx, key.Key, "")
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Repeat("字", 1<<20)
	object := json.RawMessage(`{"a": "` + long + `"}`)
	errOf := func(_ any, err error) error { return err }
	ask := func(ask api.Ask) func() error { return func() error { return errOf(a.Ask(ctx, ask)) } }
	for _, c := range []struct {
		want string
		call func() error
	}{
		{"kind has", ask(api.Ask{Kind: api.Kind(long)})},
		{"task has", ask(api.Ask{Task: long})},
		{"url has", ask(api.Ask{URL: long})},
		{"site has", ask(api.Ask{Site: long})},
		{"context has", ask(api.Ask{Context: object})},
		{"action has", ask(api.Ask{Action: object})},
		{"options has 100000 entries", ask(api.Ask{Options: make([]string, 100_000)})},
		{"one of options has", ask(api.Ask{Options: []string{"a", long}})},
		{"screenshot has", ask(api.Ask{Screenshot: long})},
		{"live_view_url has", ask(api.Ask{LiveViewURL: long})},
		{"idempotency_key has", ask(api.Ask{IdempotencyKey: long})},
		{"replaces has", ask(api.Ask{Replaces: long})},
		{"callback_url has", ask(api.Ask{CallbackURL: long})},
		{"notify_webhook has", ask(api.Ask{NotifyWebhook: long})},
		{"notify_email has", ask(api.Ask{NotifyEmail: long})},
		// IDNA would drop the soft hyphens, and leave a valid host.
		{"url has no valid host", ask(api.Ask{Kind: api.KindManual, Task: "x", URL: "https://a" + strings.Repeat("\u00ad", 600) + ".example"})},
		{"task has", func() error { return errOf(a.Handoff(ctx, api.Handoff{Task: long})) }},
		{"secret has", func() error { return errOf(a.Handoff(ctx, api.Handoff{Task: "x", Secret: long})) }},
		{"handle has", func() error { return errOf(a.Inbox(ctx, api.InboxQuery{Handle: long})) }},
		{"handle has", func() error { return errOf(a.Register(ctx, api.Register{Handle: long})) }},
		{"no request with that id", func() error { return errOf(a.Check(ctx, api.Check{RequestID: long})) }},
		{"no request with that id", func() error { return errOf(a.Cancel(ctx, api.Cancel{HandoffID: long})) }},
		{"tool_name has", func() error { return errOf(a.Prompt(ctx, api.PermissionPrompt{ToolName: long, Input: object})) }},
		{"cwd has", func() error {
			return errOf(a.Permit(ctx, api.ToolCall{CallID: "a", Source: api.SourceGate, ToolName: "t", Cwd: long, Input: object}))
		}},
		{"--allow-site must be", func() error { return r.Operator().UpdateKey(ctx, "bot", relay.KeyOptions{AllowSites: []string{long}}) }},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := c.call()
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), c.want) || used > 1<<20 {
			t.Errorf("want %q, got %.200v after allocating %d KiB", c.want, err, used>>10)
		}
	}
}
