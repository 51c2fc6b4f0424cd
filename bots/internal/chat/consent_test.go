package chat

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/background"
)

const bo = "U2"

// A board is a platform with one room, and a channel that sends links. It sends no
// events, so a message is missed unless a test has a listener hear it.
type board struct {
	hung  atomic.Bool
	reads atomic.Int32
	said  channeltest.Log // responses and notices

	mu       sync.Mutex
	messages []Message
	link     string
}

func (b *board) add(m Message) Message {
	b.mu.Lock()
	defer b.mu.Unlock()
	m.SentAt = time.Now()
	m.Ref = api.Ref{Place: "room", ID: strconv.FormatInt(m.SentAt.UnixMicro()*100+int64(len(b.messages)), 10)}
	m.EventID = m.Ref.ID
	b.messages = append(b.messages, m)
	return m
}

func (b *board) Post(_ context.Context, m api.Message) (api.Ref, error) {
	if m.Link == "" {
		return b.add(Message{Shows: m.DeliveryID}).Ref, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.link = path.Base(m.Link)
	return api.Ref{}, nil
}

func (b *board) Notify(_ context.Context, _ api.Ref, m api.Message) (api.Ref, error) {
	_, err := b.said.Write([]byte(m.Notice))
	return api.Ref{}, err
}

func (b *board) Read(ctx context.Context, _ Query) ([]Message, error) {
	b.reads.Add(1)
	for b.hung.Load() {
		if !background.Sleep(ctx, time.Millisecond) {
			return nil, ctx.Err()
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.messages), nil
}

func (*board) SentAt(id string) time.Time {
	n, _ := strconv.ParseInt(id, 10, 64)
	return time.UnixMicro(n / 100)
}

func (b *board) Respond(_ context.Context, _ Message, r Response) {
	_, _ = b.said.Write([]byte(r.Text))
}

func (*board) Replace(context.Context, api.Ref, string) error { return ErrRefused }

// A site is a relay whose bot has caught up, and a pending approval for ana and bo.
type site struct {
	*testing.T
	*board
	cfg     relay.Config
	relay   *relay.Relay
	bot     *Listener
	agent   *relay.Agent
	request string
	prompt  api.Prompt
}

func newSite(t *testing.T, databaseURL string) *site {
	t.Helper()
	s := &site{T: t, board: &board{}, cfg: relay.Config{
		DatabaseURL: databaseURL, DataDir: dbtest.DataDir(t), MasterKey: bytes.Repeat([]byte{7}, 32),
		People: map[string]api.Person{"ana": {"chat": ana}, "bo": {"chat": bo, "other": bo}},
		Routes: map[string]api.Route{"default": {
			People: []string{"ana", "bo"}, TypedReplies: true,
			Targets: []api.Target{{Via: "chat", Address: "room"}, {Via: "email", Address: "bo@example.com", Person: "bo", Link: true}},
		}},
	}}
	r, bot, _ := s.start()
	s.relay, s.bot = r, bot
	key, err := r.Operator().CreateKey(t.Context(), "deploy-bot", relay.KeyOptions{Plan: "pro", Route: "default"})
	s.must(err)
	s.agent, err = r.Agent(t.Context(), key.Key, "127.0.0.1")
	s.must(err)
	result, err := s.agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy", Discuss: true})
	s.must(err)
	s.request = result.RequestID
	channeltest.Eventually(t, "the posts", func() bool {
		return !slices.ContainsFunc(s.check(0).Deliveries, func(d api.Delivery) bool { return d.State != "sent" })
	})
	prompts, err := r.Desk().PromptsOf(t.Context(), "chat", s.request)
	s.must(err)
	s.prompt = prompts[0]
	channeltest.Eventually(t, "the bot to catch up", bot.Sure)
	return s
}

// start returns a replica once its bot is connected.
func (s *site) start() (r *relay.Relay, bot *Listener, stopBot func()) {
	s.Helper()
	r, err := relay.Open(s.Context(), s.cfg)
	s.must(err)
	s.Cleanup(func() { s.must(r.Close()) })
	bot = NewListener(Config{Handler: Handler{Desk: r.Desk(), Log: slog.New(slog.DiscardHandler)}, Via: "chat", Platform: s.board, Clock: new(Clock)})
	channeltest.Background(s.T, func(ctx context.Context) { _ = r.Run(ctx, map[string]api.Channel{"chat": s.board, "email": s.board}) })
	stopBot = channeltest.Background(s.T, func(ctx context.Context) { bot.Run(ctx, bot.State.Up) })
	channeltest.Eventually(s.T, "a connection", func() bool { up, _ := bot.State.Get(); return up && !bot.Behind() })
	return r, bot, stopBot
}

func (s *site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) check(wait time.Duration) api.Result {
	s.Helper()
	result, err := s.agent.Check(s.Context(), api.Check{RequestID: s.request, WaitSeconds: wait.Seconds()})
	s.must(err)
	return result
}

func (s *site) ends(want api.Status) {
	s.Helper()
	if got := s.check(channeltest.Timeout).Status; got != want {
		s.Fatalf("the request is %s, want %s", got, want)
	}
}

func (s *site) reply(user, text string) Message {
	return s.add(Message{User: user, Parent: s.prompt.Ref.ID, Said: Said{Text: text}})
}

// hear returns once the bot has acknowledged m.
func (s *site) hear(m Message) {
	acked := make(chan struct{})
	s.bot.Hear(m, func() { close(acked) })
	<-acked
}

func (s *site) approve(via, user string) Response {
	return s.bot.Press(s.Context(), api.Event{User: api.User{Via: via, ID: user}, ID: rand.Text(), DeliveryID: s.prompt.DeliveryID}, "approve")
}

// consents are the ways for bo to approve. The request's status tells what came of it.
var consents = map[string]func(*site){
	"a click":         func(s *site) { s.approve("chat", bo) },
	"a typed yes":     func(s *site) { s.hear(s.reply(bo, "yes")) },
	"another channel": func(s *site) { s.approve("other", bo) },
	"a link": func(s *site) {
		_ = s.bot.Desk.AnswerLink(s.Context(), s.link, api.Input{Action: api.ActionApprove})
	},
}

func TestNoConsentOvertakesANoThatThisProcessHasNotStored(t *testing.T) {
	t.Parallel()
	for why, miss := range map[string]func(*site){
		"the bot is disconnected": func(s *site) { s.bot.State.Down("dropped"); s.reply(ana, "no") },
		"it is still in a queue":  func(s *site) { s.bot.heard.Store(new(s.reply(ana, "no")), nil) },
		"it went to a replica":    func(s *site) { s.start(); s.reply(ana, "no") },
		"its replica has stopped": func(s *site) {
			_, _, stop := s.start()
			s.reply(ana, "no")
			stop()
		},
	} {
		for how, consent := range consents {
			t.Run(how+" while "+why, func(t *testing.T) {
				t.Parallel()
				var databaseURL string
				if strings.Contains(why, "replica") {
					databaseURL = dbtest.Postgres(t)
				}
				s := newSite(t, databaseURL)
				miss(s)
				consent(s)
				s.ends(api.StatusDenied)
			})
		}
	}
}

func TestOneRelayReadsNothingBeforeConsent(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		s := newSite(t, databaseURL)
		// A loaded machine can stall a process for long enough to make it unsure for a moment.
		channeltest.Eventually(t, "consent that costs no reading", func() bool {
			before := s.reads.Load()
			s.must(s.bot.TakeEarlier(t.Context(), s.request, "chat"))
			return s.reads.Load() == before && s.bot.Sure()
		})
	})
}

func TestAStrangersClickReadsNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.bot.State.Down("dropped")
	s.reply(ana, "no")
	says(t, s.approve("chat", stranger), "not one of the people")
	if status := s.check(0).Status; status != api.StatusPending {
		t.Errorf("the history was read, and left the request %s", status)
	}
}

func TestANoThatAHungPlatformHidIsReportedOnceItCanBeRead(t *testing.T) {
	t.Parallel()
	for how, consent := range consents {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "")
			s.bot.Alone(time.Now())
			s.hung.Store(true)
			s.reply(ana, "no")
			s.reply(ana, "deny")
			// A stall of this process counts as a gap, after which a click is turned away.
			channeltest.Eventually(t, "consent to count", func() bool {
				s.bot.mu.Lock()
				s.bot.gapRound = 0
				s.bot.mu.Unlock()
				consent(s)
				return s.check(time.Second).Status == api.StatusApproved
			})
			s.hung.Store(false)
			channeltest.Eventually(t, "word to ana of each reply, and to both targets once", func() bool {
				said := s.said.String()
				return strings.Count(said, "too late to stop the agent") == 2 && strings.Count(said, "A no from ana") == 2
			})
		})
	}
}

func TestAnEarlierTextNeverCountsAfterALaterOne(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	first := s.reply(ana, "yes")
	edited := func(text string, after time.Duration) Message {
		m := first
		m.Said.Text, m.EditedAt = text, first.SentAt.Add(after)
		return m
	}
	for _, m := range []Message{edited("wait", 2*time.Second), first, edited("approve", time.Second)} {
		s.hear(m)
	}
	if status := s.check(0).Status; status != api.StatusPending {
		t.Errorf("words that ana had replaced left the request %s", status)
	}
}

func TestAYesThatWasEditedInDoesNotGoBeforeALaterNo(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.bot.State.Down("dropped")
	s.add(Message{User: bo, Parent: s.prompt.Ref.ID, Said: Said{Text: "yes"}, EditedAt: time.Now().Add(time.Second)})
	s.reply(ana, "no")
	s.bot.State.Up()
	s.ends(api.StatusDenied)
}
