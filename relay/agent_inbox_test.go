package relay_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func (w *world) handOff(agent *relay.Agent, h api.Handoff) (api.Result, api.Message) {
	h.Task = "Sign the form"
	result := must(agent.Handoff(w.t.Context(), h))
	return result, w.posted(result.HandoffID, 1)[0]
}

func endings(inbox api.Inbox) (ended []string) {
	for _, n := range inbox.Notifications {
		ended = append(ended, n.HandoffID+" "+string(n.Status)+" "+n.Note)
	}
	return ended
}

func TestAnInboxListsHowHandoffsEnded(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		expiring, _ := w.handOff(agent, api.Handoff{Handle: "night"})
		answered, m := w.handOff(agent, api.Handoff{Handle: "night"})
		w.handOff(agent, api.Handoff{Handle: "day"})
		equal(t, "handoff", []any{m.Request.Kind, m.Request.ExpiresAt.Sub(m.Request.CreatedAt), answered.RequestID}, []any{api.KindManual, 48 * time.Hour, answered.HandoffID})

		check(w.act(ana, m, api.Input{Action: api.ActionDone, Text: "signed"}))
		first := must(agent.Inbox(t.Context(), api.InboxQuery{Handle: "night"}))
		equal(t, "inbox", endings(first), []string{answered.HandoffID + " done signed"})
		w.pass(48 * time.Hour)
		w.check(agent, expiring.HandoffID)
		later := must(agent.Inbox(t.Context(), api.InboxQuery{Handle: "night", After: first.Notifications[0].ID}))
		equal(t, "after the first", endings(later), []string{expiring.HandoffID + " expired "})
		equal(t, "another key's", endings(must(w.agent("default").Inbox(t.Context(), api.InboxQuery{Handle: "night"}))), nil)
	})
}

func TestARegisteredHandleNeedsItsSecret(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		_, before := w.handOff(agent, api.Handoff{Handle: "h"})
		secret := must(agent.Register(t.Context(), api.Register{Handle: "h"})).Secret
		refused(t, errOf(agent.Register(t.Context(), api.Register{Handle: "h"})), api.Conflict, "registered already")
		must(w.agent("default").Register(t.Context(), api.Register{Handle: "h"}))
		for _, wrong := range []string{"", "hs_wrong"} {
			refused(t, errOf(agent.Handoff(t.Context(), api.Handoff{Task: "x", Handle: "h", Secret: wrong})), api.Forbidden, "secret")
			refused(t, errOf(agent.Inbox(t.Context(), api.InboxQuery{Handle: "h", Secret: wrong})), api.Forbidden, "secret")
		}
		own, after := w.handOff(agent, api.Handoff{Handle: "h", Secret: secret})
		check(w.act(ana, before, done))
		check(w.act(ana, after, deny))
		equal(t, "inbox", endings(must(agent.Inbox(t.Context(), api.InboxQuery{Handle: "h", Secret: secret}))), []string{own.HandoffID + " denied "})
	})
}

func TestKeylessHandoffsGoByTheAnonymousRoute(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, hook := w.as(""), newReceiver(t)
		result, m := w.handOff(agent, api.Handoff{Handle: "h", CallbackURL: hook.URL})
		equal(t, "prompt", []string{m.Request.Agent, m.Address}, []string{"anonymous", cy.ID})
		check(w.act(cy, m, done))
		equal(t, "signed with its own secret", hook.await(t, 1)[0].signedWith(result.CallbackSecret), true)
		got := w.check(agent, result.HandoffID)
		equal(t, "polled", []any{got.Status, got.CallbackSecret}, []any{api.StatusDone, ""})
		refused(t, errOf(agent.Inbox(t.Context(), api.InboxQuery{Handle: "h"})), api.Forbidden, "check_request")
		equal(t, "request_human", must(agent.Ask(t.Context(), manual)).Status, api.StatusWouldRequest)

		handOff := func(int) error { return errOf(agent.Handoff(t.Context(), api.Handoff{Task: "x"})) }
		equal(t, "more in that minute", count(together(8, handOff), isNil), 4)
		refused(t, handOff(0), api.RateLimited, "5 handoffs a minute")
		must(must(w.Agent(t.Context(), "", "192.0.2.9")).Handoff(t.Context(), api.Handoff{Task: "x"}))

		check(w.Operator().PauseKey(t.Context(), "anonymous"))
		refused(t, handOff(0), api.Forbidden, "paused")
	}, func(c *relay.Config) { c.Anonymous.Route = "oncall" })
}

func TestKeylessCallersCannotFillTheDisk(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "", func(c *relay.Config) { c.Anonymous.Route = "oncall" })
	w.atNoon()
	equal(t, "handoffs from 1,100 addresses", count(together(1100, func(i int) error {
		return errOf(must(w.Agent(t.Context(), "", time.Duration(i).String())).Handoff(t.Context(), api.Handoff{Task: "x"}))
	}), isNil), 1000)
	equal(t, "handles from one", count(together(30, func(i int) error {
		return errOf(w.as("").Register(t.Context(), api.Register{Handle: time.Duration(i).String()}))
	}), isNil), 20)
}
