package discord

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/relay/api"
)

// stall starts a bot whose catch-up hangs, and whose later reads meet faults.
func (s *scene) stall(later ...discordtest.Fault) {
	s.t.Helper()
	s.Fail(discordtest.Fault{Method: http.MethodGet, Path: "/messages"})
	s.Fail(later...)
	channeltest.Background(s.t, s.newBot().Run)
	channeltest.Eventually(s.t, "the catch-up to hang", func() bool { return len(s.Calls(http.MethodGet, "/messages")) == 1 })
}

func TestAClickDoesNotOvertakeAMissedNo(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.prompt.ID)
	s.stall(discordtest.Fault{Method: http.MethodGet, Path: "/messages", Status: http.StatusServiceUnavailable})
	for _, want := range []string{"still being read", "already denied"} {
		if m := s.click(s.prompt, "Approve").Message; m == nil || !strings.Contains(m.Content, want) {
			t.Errorf("the click was answered with %+v, want %q", m, want)
		}
	}
	s.ends(api.StatusDenied)
}

func TestATypedNoWaitsForNeitherHistoryNorHints(t *testing.T) {
	s := newScene(t)
	s.stall(discordtest.Fault{Method: http.MethodPost, Path: "/messages"})
	s.Type(ana, "hmm", s.prompt.ID)
	s.Type(ana, "no", s.prompt.ID)
	s.click(s.prompt, "Approve")
	s.ends(api.StatusDenied)
}

func TestAMissedNoMayMentionTheBotBeforeTheGreeting(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "<@"+s.BotID()+"> no", s.prompt.ID)
	s.Type(ana, "yes", s.prompt.ID)
	s.FailLogins(discordtest.Login{Silent: true})
	bot := s.newBot()
	channeltest.Background(t, bot.Run)
	bot.listener.Recheck(time.Now())
	s.ends(api.StatusDenied)
}

func TestAnEditThatWasMissedCounts(t *testing.T) {
	s := newScene(t)
	stop := s.listen()
	s.Type(ana, "hmm", s.prompt.ID)
	s.told("not taken as an answer")
	stop()
	s.Edit(ana, "no")
	s.listen()
	s.ends(api.StatusDenied)
}

// duplicate posts the prompt again, as a crash and a long wait for the restart lead to.
func (s *scene) duplicate() (id string) {
	s.t.Helper()
	m, err := s.desk.Locate(s.t.Context(), api.Typed{User: api.User{Via: via, ID: ana}, Place: s.prompt.ChannelID, Parent: s.prompt.ID})
	s.must(err)
	s.ForgetNonces()
	ref, err := s.newBot().Post(s.t.Context(), m)
	s.must(err)
	return ref.ID
}

func TestAnExtraCopyLosesItsButtons(t *testing.T) {
	s := newScene(t)
	s.duplicate()
	s.listen()
	if all := s.Messages(ana); len(all[0].Buttons) == 0 || len(all[1].Buttons) > 0 || !strings.Contains(all[1].Content, "extra copy") {
		t.Errorf("the prompt and its copy are %+v", all)
	}
}

func TestAMissedReplyToAnExtraCopyCounts(t *testing.T) {
	s := newScene(t)
	s.Type(ana, "no", s.duplicate())
	s.listen()
	s.ends(api.StatusDenied)
}
