package discord

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/relay"
)

// stall starts a bot whose catch-up hangs, and whose later reads meet faults.
func (s *scene) stall(later ...bottest.DiscordFault) {
	s.t.Helper()
	s.Fail(bottest.DiscordFault{Method: http.MethodGet, Path: "/messages"})
	s.Fail(later...)
	channeltest.Background(s.t, s.newBot().Run)
	channeltest.Eventually(s.t, "the catch-up to hang", func() bool { return len(s.Calls(http.MethodGet, "/messages")) == 1 })
}

func TestAClickDoesNotOvertakeAMissedNo(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.prompt.ID)
	s.stall(bottest.DiscordFault{Method: http.MethodGet, Path: "/messages", Status: http.StatusServiceUnavailable})
	for _, want := range []string{"still being read", "already denied"} {
		if m := s.click(s.prompt, "Approve").Message; m == nil || !strings.Contains(m.Content, want) {
			t.Errorf("the click was answered with %+v, want %q", m, want)
		}
	}
	s.ends(relay.StatusDenied)
}

func TestATypedNoWaitsForNeitherHistoryNorHints(t *testing.T) {
	s := newScene(t)
	s.stall(bottest.DiscordFault{Method: http.MethodPost, Path: "/messages"})
	s.Type(ana, "hmm", s.prompt.ID)
	s.Type(ana, "no", s.prompt.ID)
	s.click(s.prompt, "Approve")
	s.ends(relay.StatusDenied)
}

func TestDMsThatShareARequestAreReadTogether(t *testing.T) {
	t.Parallel()
	all := backlog{map[string][]relay.Prompt{}, map[string][]relay.Prompt{}}
	for _, row := range [][3]string{{"a", "ana", "1"}, {"a", "bo", "2"}, {"b", "bo", "3"}, {"b", "cy", "4"}, {"c", "di", "5"}} {
		p := relay.Prompt{RequestID: row[0], Ref: relay.Ref{Place: row[1], ID: row[2]}}
		all.byRequest[row[0]], all.byDM[row[1]] = append(all.byRequest[row[0]], p), append(all.byDM[row[1]], p)
	}
	got := []dmGroup{all.extract("b"), all.extract("a"), all.extract("c")}
	if want := []dmGroup{{"ana": "1", "bo": "2", "cy": "4"}, {}, {"di": "5"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAMissedNoMayMentionTheBotBeforeTheGreeting(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "<@"+s.BotID()+"> no", s.prompt.ID)
	s.Type(ana, "yes", s.prompt.ID)
	b := s.newBot()
	b.life = t.Context()
	t.Cleanup(b.hints.Close)
	b.catchUp.NoteGap()
	if err := b.readMissed(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.ends(relay.StatusDenied)
}
