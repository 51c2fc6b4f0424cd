package relay_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func TestOnlyANewDatabaseGetsAFirstKey(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		relays := []*relay.Relay{w.Relay, w.open(), w.open()}
		made := func(i int) bool {
			_, made, err := relays[i].Operator().FirstKey(t.Context())
			check(err)
			return made
		}
		equal(t, "first keys", count(together(3, made), func(made bool) bool { return made }), 1)
		check(w.Operator().RevokeKey(t.Context(), "agent"))
		equal(t, "another after revoking it", made(0), false)
	})
}

func TestAKeyThatCannotWorkIsRefused(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		create := func(name string, options relay.KeyOptions) error {
			return errOf(w.Operator().CreateKey(t.Context(), name, options))
		}
		refused(t, create("<!channel>", relay.KeyOptions{}), api.InvalidArgument, "letters")
		refused(t, create("a", relay.KeyOptions{Plan: "gold"}), api.InvalidArgument, "pro or free")
		refused(t, create("a", relay.KeyOptions{Route: "nowhere"}), api.InvalidArgument, "oncall")
		refused(t, create("a", relay.KeyOptions{Policy: []byte(`{"default": "alow"}`)}), api.InvalidArgument, "line 1: default")
		refused(t, create("anonymous", relay.KeyOptions{}), api.Conflict, "taken")
		equal(t, "keys", len(must(w.Operator().Keys(t.Context()))), 0)
	})
}

func TestRevokingFromAnotherProcessEndsTheKeyAndItsRequests(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent := w.as(key.Key)
		_, m := w.ask(agent, api.Ask{})
		check(w.open().Operator().RevokeKey(t.Context(), key.Name))

		refused(t, errOf(agent.Ask(t.Context(), manual)), api.Unauthorized, "revoked")
		w.redrawn(m, status(api.StatusCancelled))
		eventually(t, "the key to be refused", func() bool { return errOf(w.Agent(t.Context(), key.Key, "")) != nil })
		refused(t, errOf(w.Operator().CreateKey(t.Context(), key.Name, relay.KeyOptions{})), api.Conflict, "never reused")
		refused(t, w.Operator().ResumeKey(t.Context(), key.Name), api.Conflict, "revoked")
		refused(t, w.Operator().RevokeKey(t.Context(), "nobody"), api.NotFound, "keys list")
	})
}

func TestRotationKeepsRequestsAndHonoursTheGrace(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		old, hook := w.key(relay.KeyOptions{}), newReceiver(t)
		_, first := w.ask(w.as(old.Key), api.Ask{CallbackURL: hook.URL})
		id, second := w.ask(w.as(old.Key), api.Ask{CallbackURL: hook.URL})
		fresh := must(w.Operator().RotateKey(t.Context(), old.Name, 10*time.Minute))
		signatures := func(m api.Message, n int) []bool {
			check(w.act(ana, m, approve))
			p := hook.await(t, n)[n-1]
			return []bool{p.signedWith(old.SigningSecret), p.signedWith(fresh.SigningSecret)}
		}

		equal(t, "read with the old key", w.check(w.as(old.Key), id).Status, api.StatusPending)
		equal(t, "signatures in the grace", signatures(first, 1), []bool{true, true})
		w.settle()
		w.pass(10 * time.Minute)
		refused(t, errOf(w.Agent(t.Context(), old.Key, "")), api.Unauthorized, "rotated")
		equal(t, "signatures after it", signatures(second, 2), []bool{false, true})
		equal(t, "read with the new key", w.check(w.as(fresh.Key), id).Status, api.StatusApproved)
	})
}

func TestAnUpdateChangesOnlyWhatItNames(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{Plan: "free", Route: "dm", AllowSites: []string{"shop.example"}, Policy: []byte(`{"default":"deny"}`)})
		check(w.Operator().UpdateKey(t.Context(), key.Name, relay.KeyOptions{Plan: "pro", Policy: []byte{}}))
		got := must(w.Operator().Keys(t.Context()))[0]
		equal(t, "key", []any{got.Plan, got.Route, got.AllowSites, got.HasPolicy}, []any{"pro", "dm", []string{"shop.example"}, false})
		_, m := w.ask(w.as(key.Key), manual)
		equal(t, "prompt's address", m.Address, anaOnDM.ID)
	})
}

func TestPausingCancelsAndRefusesUntilResumed(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent, pause, resume := w.as(key.Key), api.Input{Action: api.ActionPause}, api.Input{Action: api.ActionResume}
		_, here := w.ask(agent, api.Ask{})
		otherID, other := w.ask(agent, api.Ask{})

		check(w.act(ana, here, pause))
		w.redrawn(here, func(r api.Request) bool { return r.Status == api.StatusCancelled && r.PausedBy == "ana" })
		equal(t, "the other request", w.check(agent, otherID).Status, api.StatusCancelled)
		refused(t, errOf(agent.Ask(t.Context(), manual)), api.Forbidden, "paused")
		refused(t, w.act(ana, other, pause), api.Conflict, "already paused")
		refused(t, w.act(ana, other, resume), api.Conflict, "")
		equal(t, "state", must(w.Operator().Keys(t.Context()))[0].State, "paused")

		check(w.act(ana, here, resume))
		_, next := w.ask(agent, manual)
		check(w.act(ana, next, pause))
		check(w.open().Operator().ResumeKey(t.Context(), key.Name))
		for _, m := range []api.Message{here, next} {
			w.redrawn(m, func(r api.Request) bool { return r.Status == api.StatusCancelled && r.PausedBy == "" })
		}
		w.ask(agent, manual)
	})
}

func TestNoRequestSlipsPastAPause(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent := w.as(key.Key)
		ids := together(30, func(i int) string {
			if i == 15 {
				check(w.Operator().PauseKey(t.Context(), key.Name))
			}
			result, _ := agent.Ask(t.Context(), manual)
			return result.RequestID
		})
		for _, id := range ids {
			if id != "" {
				equal(t, "status", w.check(agent, id).Status, api.StatusCancelled)
			}
		}
	})
}
