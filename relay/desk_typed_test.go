package relay_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

func TestAReplyBelongsToThePromptItIsUnder(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		locate := func(route string, user api.User, parent func(api.Message) string) error {
			agent := w.agent(route)
			id, _ := w.ask(agent, manual)
			w.recorded(agent, id)
			for _, m := range w.posted(id, 1) {
				if m.Address == "room" {
					got, err := w.Desk().Locate(t.Context(), api.Typed{User: user, Place: "room", Parent: parent(m), At: w.cfg.Now().Add(time.Minute)})
					equal(t, "found the prompt", got.DeliveryID == m.DeliveryID, err == nil)
					return err
				}
			}
			panic("nothing was posted in the room")
		}
		under := func(m api.Message) string { return refOf(m).ID }
		refused(t, locate("default", ana, func(api.Message) string { return "" }), api.NotFound, "")
		refused(t, locate("default", ana, func(api.Message) string { return "chatter" }), api.NotFound, "")
		check(locate("default", ana, under))
		refused(t, locate("default", stranger, under), api.Forbidden, "")
		refused(t, locate("both", ana, under), api.Conflict, "turned off")
	})
}

func TestBareTextCountsOnlyWhenItCanMeanOneRequest(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("dm")
		ask := func() api.Message {
			w.pass(time.Minute)
			id, m := w.ask(agent, manual)
			w.recorded(agent, id)
			w.pass(time.Minute)
			return m
		}
		locateAt := func(at time.Time) (string, error) {
			m, err := w.Desk().Locate(t.Context(), api.Typed{User: anaOnDM, Place: anaOnDM.ID, At: at})
			return m.DeliveryID, err
		}
		locate := func() (string, error) { w.pass(time.Second); return locateAt(w.cfg.Now()) }
		refused(t, errOf(locate()), api.NotFound, "Nothing is waiting")

		first := ask()
		whileAlone := w.cfg.Now()
		refused(t, errOf(locateAt(first.Request.CreatedAt.Add(-time.Second))), api.NotFound, "")
		refused(t, errOf(locateAt(first.Request.CreatedAt.Add(2*time.Second))), api.Conflict, "buttons")
		equal(t, "the only one", must(locate()), first.DeliveryID)

		second := ask()
		refused(t, errOf(locate()), api.Conflict, "buttons")
		equal(t, "typed before the second, read after", must(locateAt(whileAlone)), first.DeliveryID)

		check(w.act(anaOnDM, first, done))
		equal(t, "after their own answer", must(locate()), second.DeliveryID)

		// An agent swaps the request that the person is looking at for another.
		must(agent.Cancel(t.Context(), api.Cancel{RequestID: second.Request.ID}))
		third := ask()
		refused(t, errOf(locate()), api.Conflict, "buttons")
		w.pass(10 * time.Minute)
		equal(t, "ten minutes later", must(locate()), third.DeliveryID)
		equal(t, "prompts to catch up on", len(must(w.Desk().Prompts(t.Context(), "dm", time.Now().AddDate(1, 0, 0)))), 1)
	})
}
