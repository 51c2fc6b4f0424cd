package discord

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// A scene is a relay with one pending approval in Ana's DM, and no bot listening.
type scene struct {
	*discordtest.Server
	t       *testing.T
	dir     string
	desk    *relay.Desk
	agent   *relay.Agent
	request string
	prompt  discordtest.Message
	ahead   atomic.Int64 // how far the relay's clock has been moved on
	log     channeltest.Log
}

func newScene(t *testing.T) *scene {
	t.Helper()
	return newSkewedScene(t, 0)
}

// newSkewedScene is a scene in which Discord's clock is ahead by skew.
func newSkewedScene(t *testing.T, skew time.Duration) *scene {
	t.Helper()
	t.Parallel()
	s := &scene{Server: newDiscord(t), t: t, dir: dbtest.DataDir(t)}
	s.Skew(skew)
	r, err := relay.Open(t.Context(), relay.Config{
		DataDir:   s.dir,
		PublicURL: "http://127.0.0.1",
		People:    map[string]api.Person{"ana": {via: ana}},
		Routes: map[string]api.Route{"default": {
			People: []string{"ana"}, Targets: []api.Target{{Via: via, Address: ana, Person: "ana"}}, TypedReplies: true,
			RemindAfter: 10 * time.Minute,
		}},
		Now: func() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) },
	})
	s.must(err)
	t.Cleanup(func() { s.must(r.Close()) })
	key, err := r.Operator().CreateKey(t.Context(), "deploybot", relay.KeyOptions{Plan: "pro", Route: "default"})
	s.must(err)
	s.agent, err = r.Agent(t.Context(), key.Key, "127.0.0.1")
	s.must(err)
	s.desk = r.Desk()
	channeltest.Background(t, func(ctx context.Context) { _ = r.Run(ctx, map[string]api.Channel{via: s.newBot()}) })

	result, err := s.agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy", LiveViewURL: "http://browser:9222/view"})
	s.must(err)
	s.request = result.RequestID
	channeltest.Eventually(t, "the post to be recorded", func() bool { return s.check(0).Deliveries[0].State == "sent" })
	s.prompt, err = s.Prompt(t.Context(), ana, "Deploy")
	s.must(err)
	return s
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) newBot() *Bot {
	return New(Config{BotToken: discordtest.BotToken, APIURL: s.APIURL()}, s.desk, slog.New(slog.NewTextHandler(&s.log, nil)))
}

// listen starts a bot, and waits until it has caught up.
func (s *scene) listen() (stop func()) {
	s.t.Helper()
	reads := func() int { return len(s.Calls(http.MethodGet, "/messages")) }
	bot, before := s.newBot(), reads()
	stop = channeltest.Background(s.t, bot.Run)
	channeltest.Eventually(s.t, "the bot to catch up", func() bool { return reads() > before && !bot.listener.Behind() })
	return stop
}

func (s *scene) check(waitSeconds float64) api.Result {
	s.t.Helper()
	result, err := s.agent.Check(s.t.Context(), api.Check{RequestID: s.request, WaitSeconds: waitSeconds})
	s.must(err)
	return result
}

func (s *scene) ends(want api.Status) {
	s.t.Helper()
	if got := s.check(30).Status; got != want {
		s.t.Fatalf("the request is %s, want %s\n%s", got, want, s.log.String())
	}
}

func (s *scene) click(m discordtest.Message, label string) discordtest.Answer {
	s.t.Helper()
	answer, err := s.Click(s.t.Context(), m, label, ana)
	s.must(err)
	return answer
}

func (s *scene) notes() []string { return driver{s.Server}.Notes(ana) }

func (s *scene) told(text string) {
	s.t.Helper()
	channeltest.Eventually(s.t, "a note with "+text, func() bool {
		return slices.ContainsFunc(s.notes(), func(note string) bool { return strings.Contains(note, text) })
	})
}

// database returns a way to meddle with the relay's database.
func (s *scene) database() (exec func(statement string)) {
	s.t.Helper()
	db, err := sql.Open("sqlite", "file:"+filepath.Join(s.dir, "handoff.db")+"?_pragma=busy_timeout(10000)")
	s.must(err)
	db.SetMaxOpenConns(1)
	s.t.Cleanup(func() { s.must(db.Close()) })
	return func(statement string) {
		s.t.Helper()
		_, err := db.ExecContext(s.t.Context(), statement)
		s.must(err)
	}
}

func TestRepliesTypedWhileAwayAreReadInOrder(t *testing.T) {
	s := newScene(t)
	for range pageSize + 20 {
		s.Type(ana, "hmm", s.prompt.ID)
	}
	s.Type(ana, "no", s.prompt.ID)
	s.Type(ana, "yes", s.prompt.ID)
	s.Fail(
		discordtest.Fault{Method: http.MethodGet, Path: "/messages", Status: 429, RetryAfter: 200 * time.Millisecond},
		discordtest.Fault{Method: http.MethodGet, Path: "/messages", Status: 500},
	)
	s.listen()
	s.ends(api.StatusDenied)
	if reads := s.Calls(http.MethodGet, "/messages"); reads[1].At.Sub(reads[0].At) < 200*time.Millisecond {
		t.Error("the rate limit was not obeyed")
	}
}

func TestALiveReplyDoesNotOvertakeAMissedOne(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.prompt.ID)
	s.Fail(discordtest.Fault{Method: http.MethodGet, Path: "/messages"})
	channeltest.Background(t, s.newBot().Run)
	channeltest.Eventually(t, "the catch-up to hang", func() bool { return len(s.Calls(http.MethodGet, "/messages")) == 1 })

	if s.click(s.prompt, "Deny with note").Modal == nil {
		t.Error("a click got no modal during the catch-up")
	}
	s.Type(ana, "yes", s.prompt.ID)
	s.ends(api.StatusDenied)
}

func TestALiveReplyWaitsWhileTheHistoryCannotBeRead(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.prompt.ID)
	down := discordtest.Fault{Method: http.MethodGet, Path: "/messages", Status: http.StatusServiceUnavailable}
	s.Fail(down, down, down, down, down)
	channeltest.Background(t, s.newBot().Run)
	channeltest.Eventually(t, "the catch-up to fail", func() bool { return len(s.Calls(http.MethodGet, "/messages")) > 0 })

	s.Type(ana, "yes", s.prompt.ID)
	s.ends(api.StatusDenied)
}

func TestALooseReplyIsTimedByOurClock(t *testing.T) {
	for _, skew := range []time.Duration{10 * time.Minute, -10 * time.Minute} {
		t.Run(skew.String(), func(t *testing.T) {
			s := newSkewedScene(t, skew)
			// Ids never go back, so this dates the reply just after the prompt.
			s.Skew(skew - time.Hour)
			s.Type(ana, "yes", "")
			s.Skew(skew)
			s.listen() // Like one after a restart, this bot has posted nothing.
			channeltest.Eventually(t, "a hint", func() bool { return len(s.notes()) == 1 })
			if status := s.check(0).Status; status != api.StatusPending {
				t.Fatalf("a reply that came before the prompt could be read left it %s", status)
			}

			s.Skew(skew + time.Minute) // time passes
			s.Type(ana, "no", "")
			s.ends(api.StatusDenied)
		})
	}
}

// remind returns the reminder, once the relay has recorded it.
func (s *scene) remind() discordtest.Message {
	s.t.Helper()
	s.ahead.Store(int64(10 * time.Minute))
	s.told("Reminder")
	m := s.Messages(ana)[1]
	channeltest.Eventually(s.t, "the reminder to be recorded", func() bool {
		_, err := s.desk.Locate(s.t.Context(), api.Typed{User: api.User{Via: via, ID: ana}, Place: m.ChannelID, Parent: m.ID, At: time.Now()})
		return err == nil
	})
	return m
}

func TestAReplyToAReminderAnswersThePrompt(t *testing.T) {
	s := newScene(t)
	s.listen()
	s.Type(ana, "yes", s.remind().ID)
	s.ends(api.StatusApproved)
	channeltest.Eventually(t, "the prompt to be redrawn", func() bool { return strings.Contains(s.Messages(ana)[0].Content, "Approved by ana") })
	if reminder := s.Messages(ana)[1]; !strings.Contains(reminder.Content, "Reminder") {
		t.Errorf("the reminder became %q", reminder.Content)
	}
}

func TestAReplyToAReminderIsCaughtUpOn(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.remind().ID)
	s.listen()
	s.ends(api.StatusDenied)
}

func TestReplicasAnswerOnce(t *testing.T) {
	s := newScene(t)
	stops := []func(){s.listen(), s.listen(), s.listen()}
	s.Type(ana, "hmm", s.prompt.ID)
	s.told("not taken as an answer")
	s.listen()() // This one reads the same message again.
	if answer := s.click(s.prompt, "Approve"); answer.Message != nil {
		t.Errorf("the click was answered with %q", answer.Message.Content)
	}
	s.ends(api.StatusApproved)
	for _, stop := range stops {
		stop()
	}
	posts, answers := len(s.Calls(http.MethodPost, "/messages")), len(s.Calls(http.MethodPost, "/callback"))
	if posts != 2 || answers != 1 || strings.Contains(s.log.String(), "WARN") {
		t.Errorf("%d posts and %d answers, want a prompt, a hint and one answer\n%s", posts, answers, s.log.String())
	}
}

func TestPausingAsksFirst(t *testing.T) {
	s := newScene(t)
	s.listen()
	question := s.click(s.prompt, "Pause agent").Message
	if question == nil || !question.Private {
		t.Fatalf("the confirmation is %+v", question)
	}
	if after := s.click(*question, "Keep it running").Message; len(after.Buttons) > 0 || s.check(0).Status != api.StatusPending {
		t.Errorf("declining left %+v", after)
	}
	question = s.click(s.prompt, "Pause agent").Message
	if after := s.click(*question, "Pause agent").Message; after.ID != question.ID || len(after.Buttons) > 0 {
		t.Errorf("confirming left %+v", after)
	}
	s.ends(api.StatusCancelled)
}

func TestAnOddLiveViewIsGivenPrivately(t *testing.T) {
	s := newScene(t)
	s.listen()
	if m := s.click(s.prompt, "Open live view").Message; m == nil || !m.Private || !strings.Contains(m.Content, "http://browser:9222/view") {
		t.Errorf("the answer is %+v", m)
	}
}

func TestWhatCannotBeStoredIsNotLost(t *testing.T) {
	s := newScene(t)
	s.listen()
	exec := s.database()
	exec("ALTER TABLE claims RENAME TO broken")
	if m := s.click(s.prompt, "Approve").Message; m == nil || !m.Private || !strings.Contains(m.Content, "try again") {
		t.Errorf("the click was answered with %+v", m)
	}
	s.Type(ana, "no", s.prompt.ID)
	channeltest.Eventually(t, "word of the failure", func() bool { return len(s.notes()) == 2 })
	exec("ALTER TABLE broken RENAME TO claims")
	s.ends(api.StatusDenied)
}

func TestAClickIsAnsweredWhileTheDatabaseIsBusy(t *testing.T) {
	s := newScene(t)
	s.listen()
	exec := s.database()
	exec("BEGIN IMMEDIATE")
	s.click(s.prompt, "Deny with note")
	exec("ROLLBACK")
	s.told("press the button again")
}

func TestOddEventsAreSurvived(t *testing.T) {
	s := newScene(t)
	s.listen()
	for i, author := range []string{`"author":{"id":"` + ana + `","bot":true}`, `"author":{"id":"` + ana + `"},"webhook_id":"7"`, `"author":null`, `"author":7`} {
		s.Dispatch("MESSAGE_CREATE", fmt.Appendf(nil, `{"id":"%d","channel_id":%q,"type":19,"content":"yes","timestamp":%q,"message_reference":{"message_id":%q},%s}`,
			i+1, s.prompt.ChannelID, time.Now().Format(time.RFC3339Nano), s.prompt.ID, author))
	}
	s.Dispatch("INTERACTION_CREATE", json.RawMessage(`{"id":"8","token":"secret-token","type":5,"data":{"components":[]}}`))
	// The library cannot decode the Label component of this one.
	s.Dispatch("INTERACTION_CREATE", fmt.Appendf(nil, `{"id":"9","token":"secret-token","type":5,"member":{"user":{"id":%q}},
		"data":{"custom_id":%q,"components":[{"type":18,"component":{"type":4,"custom_id":"text","value":"use staging"}}]}}`, ana, s.prompt.Buttons[2].CustomID))
	s.ends(api.StatusDenied)
	if note := s.check(0).Note; note != "use staging" {
		t.Errorf("the note is %q", note)
	}
	channeltest.Eventually(t, "both answers", func() bool { return len(s.Calls(http.MethodPost, "secret-token")) == 2 })
	if log := s.log.String(); strings.Contains(log, "panic") || strings.Contains(log, "could not answer") {
		t.Errorf("the log has:\n%s", log)
	}
}

func TestAFailedAnswerLogsNoToken(t *testing.T) {
	s := newScene(t)
	s.listen()
	s.Fail(discordtest.Fault{Method: http.MethodPost, Path: "/callback", Status: 500, Applied: true})
	s.click(s.prompt, "Approve")
	channeltest.Eventually(t, "a warning", func() bool { return strings.Contains(s.log.String(), "could not answer a click") })
	if token := strings.Split(s.Calls(http.MethodPost, "/callback")[0].Path, "/")[3]; strings.Contains(s.log.String(), token) {
		t.Errorf("the log has the interaction's token:\n%s", s.log.String())
	}
}
