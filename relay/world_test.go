package relay_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

var (
	ana      = api.User{Via: "chat", ID: "U-ana"}
	anaOnDM  = api.User{Via: "dm", ID: "D-ana"}
	bo       = api.User{Via: "chat", ID: "U-bo"}
	cy       = api.User{Via: "dm", ID: "D-cy"}
	stranger = api.User{Via: "chat", ID: "U-stranger"}

	approve = api.Input{Action: api.ActionApprove}
	deny    = api.Input{Action: api.ActionDeny}
	done    = api.Input{Action: api.ActionDone}
)

// A world is a running relay on a real database, with a clock that tests can
// move and one channel that plays every platform.
type world struct {
	*relay.Relay
	t     *testing.T
	cfg   relay.Config
	ahead *atomic.Int64
	chat  *channel
	log   *syncBuffer
	stop  func()
}

// each runs a test on both databases.
func each(t *testing.T, test func(*testing.T, *world), adjust ...func(*relay.Config)) {
	t.Helper()
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		defer catch(t)
		test(t, newWorld(t, databaseURL, adjust...))
	})
}

func newWorld(t *testing.T, databaseURL string, adjust ...func(*relay.Config)) *world {
	t.Helper()
	w := &world{t: t, ahead: &atomic.Int64{}, chat: &channel{}, log: &syncBuffer{}}
	room := api.Target{Via: "chat", Address: "room"}
	dm := func(person string) api.Target {
		return api.Target{Via: "dm", Address: "D-" + person, Person: person}
	}
	w.cfg = relay.Config{
		DatabaseURL: databaseURL,
		DataDir:     dbtest.DataDir(t),
		MasterKey:   bytes.Repeat([]byte{7}, 32),
		PublicURL:   "https://relay.example",
		People: map[string]api.Person{
			"ana": {"chat": ana.ID, "dm": anaOnDM.ID},
			"bo":  {"chat": bo.ID},
			"cy":  {"dm": cy.ID},
		},
		Routes: map[string]api.Route{
			"default": {People: []string{"ana"}, Targets: []api.Target{room}, TypedReplies: true},
			"dm":      {People: []string{"ana"}, Targets: []api.Target{dm("ana")}, TypedReplies: true},
			"both":    {People: []string{"ana"}, Targets: []api.Target{room, dm("ana")}},
			"links":   {People: []string{"ana"}, Targets: []api.Target{{Via: "console", Link: true}, {Via: "email", Address: "ana@example.com", Person: "ana", Link: true}}},
			"pair":    {People: []string{"ana", "bo"}, Approvals: 2, Targets: []api.Target{room, {Via: "console", Link: true}}},
			"slow":    {People: []string{"ana"}, Targets: []api.Target{room}, RemindAfter: 5 * time.Minute, EscalateAfter: 10 * time.Minute, EscalateTo: "oncall"},
			"oncall":  {People: []string{"cy"}, Targets: []api.Target{dm("cy")}},
		},
		OutboundAllow: []string{"127.0.0.1/32"},
		Anonymous:     relay.Anonymous{Enabled: true},
		Log:           slog.New(slog.NewTextHandler(w.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
		Now:           func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) },
	}
	for _, change := range adjust {
		change(&w.cfg)
	}
	w.start()
	return w
}

// open opens the relay without running it, as an operator's command does.
func (w *world) open() *relay.Relay {
	w.t.Helper()
	r := must(relay.Open(w.t.Context(), w.cfg))
	w.t.Cleanup(func() { _ = r.Close() })
	return r
}

func (w *world) start() {
	w.t.Helper()
	r := must(relay.Open(w.t.Context(), w.cfg))
	ctx, cancel := context.WithCancel(context.Background())
	channels := map[string]api.Channel{"chat": w.chat, "dm": w.chat, "console": w.chat, "email": w.chat, "webhook": w.chat}
	var running sync.WaitGroup
	running.Go(func() { _ = r.Run(ctx, channels) })
	w.Relay = r
	w.stop = sync.OnceFunc(func() {
		cancel()
		running.Wait()
		if err := r.Close(); err != nil {
			w.t.Error(err)
		}
	})
	w.t.Cleanup(w.stop)
}

// replica starts another relay on the same database, platforms and clock.
func (w *world) replica() *world {
	other := *w
	other.start()
	return &other
}

func (w *world) pass(d time.Duration) { w.ahead.Add(int64(d)) }

// settle waits until the relay has done all the work that is due. Call it before
// asserting that something did not happen.
func (w *world) settle() {
	w.t.Helper()
	eventually(w.t, "the relay to finish its work", func() bool { return must(w.Idle(w.t.Context())) })
}

func (w *world) key(options relay.KeyOptions) relay.Credentials {
	return must(w.Operator().CreateKey(w.t.Context(), "bot-"+rand.Text()[:6], options))
}

func (w *world) as(key string) *relay.Agent { return must(w.Agent(w.t.Context(), key, "192.0.2.1")) }

func (w *world) agent(route string) *relay.Agent {
	return w.as(w.key(relay.KeyOptions{Route: route}).Key)
}

// ask makes a request, and returns it with its first prompt once that is on record.
func (w *world) ask(agent *relay.Agent, ask api.Ask) (string, api.Message) {
	w.t.Helper()
	if ask.Kind == "" {
		ask.Kind = api.KindApproval
	}
	if ask.Task == "" {
		ask.Task = "Deploy the api"
	}
	id := must(agent.Ask(w.t.Context(), ask)).RequestID
	return id, w.posted(id, 1)[0]
}

// posted waits until n prompts of a request have been posted.
func (w *world) posted(id string, n int) []api.Message {
	w.t.Helper()
	eventually(w.t, "the prompts", func() bool { return len(w.chat.sent("post", id)) >= n })
	return w.chat.sent("post", id)
}

// recorded waits until none of a request's prompts is queued.
func (w *world) recorded(agent *relay.Agent, id string) (result api.Result) {
	w.t.Helper()
	eventually(w.t, "deliveries on record", func() bool {
		result = w.check(agent, id)
		return !slices.ContainsFunc(result.Deliveries, func(d api.Delivery) bool { return d.State == "queued" })
	})
	return result
}

// redrawn waits until a prompt's latest edit meets the condition.
func (w *world) redrawn(m api.Message, shows func(api.Request) bool) {
	w.t.Helper()
	eventually(w.t, "the redraw", func() bool {
		for _, edit := range slices.Backward(w.chat.sent("edit", m.Request.ID)) {
			if edit.DeliveryID == m.DeliveryID {
				return shows(edit.Request)
			}
		}
		return false
	})
}

func status(want api.Status) func(api.Request) bool {
	return func(r api.Request) bool { return r.Status == want }
}

func (w *world) check(agent *relay.Agent, id string) api.Result {
	return must(agent.Check(w.t.Context(), api.Check{RequestID: id}))
}

func (w *world) act(user api.User, m api.Message, in api.Input) error {
	_, err := w.Desk().Act(w.t.Context(), api.Event{User: user, ID: rand.Text(), DeliveryID: m.DeliveryID}, in)
	return err
}

func (w *world) events(filter history.AuditFilter) (events []string) {
	for event, err := range w.Operator().Audit(w.t.Context(), filter) {
		check(err)
		events = append(events, strings.Join(strings.Fields(event.Event+" "+event.Person+" "+event.Via+" "+event.Rule), " "))
	}
	return events
}

// A channel records what it is given. Its hook may fail or hold up a call.
type channel struct {
	mu    sync.Mutex
	calls []channelCall
	group group
	hook  func(ctx context.Context, verb string, m api.Message) error
}

type channelCall struct {
	verb string
	api.Message
}

func (c *channel) setHook(hook func(context.Context, string, api.Message) error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hook = hook
}

func (c *channel) do(ctx context.Context, verb string, m api.Message) error {
	c.mu.Lock()
	hook := c.hook
	c.mu.Unlock()
	if hook != nil {
		if err := hook(ctx, verb, m); err != nil {
			return err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, channelCall{verb, m})
	return nil
}

func refOf(m api.Message) api.Ref {
	if m.Link != "" {
		return api.Ref{}
	}
	return api.Ref{Place: m.Address, ID: "m-" + m.DeliveryID}
}

func (c *channel) Post(ctx context.Context, m api.Message) (api.Ref, error) {
	return refOf(m), c.do(ctx, "post", m)
}

func (c *channel) Edit(ctx context.Context, _ api.Ref, m api.Message) error {
	return c.do(ctx, "edit", m)
}

func (c *channel) Remind(ctx context.Context, _ api.Ref, m api.Message) (api.Ref, error) {
	return refOf(m), c.do(ctx, "remind", m)
}

func (*channel) HasAttachments(m api.Message) bool { return m.Request.HasScreenshot }

func (c *channel) Attach(ctx context.Context, _ api.Ref, m api.Message) error {
	return c.do(ctx, "attach", m)
}

func (c *channel) sent(verb, requestID string) (messages []api.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.calls {
		if call.verb == verb && (requestID == "" || call.Request.ID == requestID) {
			messages = append(messages, call.Message)
		}
	}
	return messages
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
