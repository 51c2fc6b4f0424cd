package chat

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/relay/api"
)

// edit changes a message in the history. Like Slack's quick edits, all have the same time.
func (s *site) edit(m Message, text string) Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Said.Text, m.EditedAt = text, m.SentAt.Add(time.Second)
	s.messages[slices.IndexFunc(s.messages, func(other Message) bool { return other.Ref == m.Ref })] = m
	return m
}

// reread returns once the bot has read the history again.
func (s *site) reread() {
	s.bot.Recheck(time.Now())
	channeltest.Eventually(s.T, "the bot to catch up", s.bot.Sure)
}

func TestARefusedEditNeverCountsLater(t *testing.T) {
	t.Parallel()
	for why, refuse := range map[string]func(*api.Route){
		"its author was not on the route": func(route *api.Route) { route.People = []string{"bo"} },
		"typed replies were off":          func(route *api.Route) { route.TypedReplies = false },
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, "")
			refusing, route := s.cfg, s.cfg.Routes["default"]
			refuse(&route)
			refusing.Routes = map[string]api.Route{"default": route}
			s.relay.Reload(refusing)
			typo, unheard := s.reply(ana, "yse"), s.reply(ana, "yes")
			s.hear(typo)
			s.hear(s.edit(typo, "yes"))
			s.hear(s.edit(unheard, "wait"))

			s.relay.Reload(s.cfg)
			s.reread()
			s.hear(unheard) // the platform sends its first text again
			if got := s.check(0); got.Status != api.StatusPending || len(got.Comments) > 0 {
				t.Errorf("the request is %s, with the comments %v", got.Status, got.Comments)
			}
		})
	}
}

func TestAnEditThatCountedIsNotCalledLateWhenItIsReadAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	s.hear(s.edit(s.reply(ana, "which on"), "which one"))
	s.approve("chat", bo)
	s.ends(api.StatusApproved)
	s.reread()
	s.hear(s.reply(ana, "hello")) // a thread's responses go in order, so this one is the last
	channeltest.Eventually(t, "the last response", func() bool { return strings.Contains(s.said.String(), "no longer needs") })
	if said := s.said.String(); strings.Contains(said, editTooLate) || strings.Count(said, "no longer needs") > 1 {
		t.Errorf("ana was told: %s", said)
	}
}

func TestASecondEditInTheSameSecondCounts(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	m := s.reply(ana, "ys")
	s.hear(s.edit(m, "yse"))
	s.hear(s.edit(m, "yes"))
	s.ends(api.StatusApproved)
}

func TestAnEditsIDSaysNothingAboutACode(t *testing.T) {
	t.Parallel()
	id := func(text string) string {
		return reply{Message: Message{EventID: "1", EditedAt: time.Unix(1, 0), Said: Said{Text: text}}}.event("chat").ID
	}
	for one, other := range map[string]string{"482139": "0071", "it is 482139": "K7Q-2XB"} {
		if id(one) != id(other) {
			t.Errorf("%q has the id %q, and %q has %q", one, id(one), other, id(other))
		}
	}
}

func TestANoAfterADenialAlarmsNobody(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	for _, user := range []string{ana, ana, bo} {
		s.hear(s.reply(user, "no"))
	}
	channeltest.Eventually(t, "word to bo", func() bool { return strings.Contains(s.said.String(), "already denied by ana") })
	if said := s.said.String(); strings.Contains(said, "too late") {
		t.Errorf("people were told: %s", said)
	}
}

func TestAClickThatAStopCutsShortIsNoError(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	var log channeltest.Log
	stopped, stop := context.WithCancel(t.Context())
	stop()
	h := Handler{Desk: s.bot.Desk, Log: slog.New(slog.NewTextHandler(&log, nil))}
	response := h.Press(stopped, api.Event{User: api.User{Via: "chat", ID: bo}, ID: "1", DeliveryID: s.prompt.DeliveryID}, "approve")
	if !response.Failed || strings.Contains(log.String(), "level=ERROR") {
		t.Errorf("the response is %+v, and the log has: %s", response, log.String())
	}
}
