package relay_test

import (
	"fmt"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

func comment(text string) api.Input { return api.Input{Action: api.ActionComment, Text: text} }

func TestACommentEndsOneWaitAndIsInEveryResult(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		id, m := w.ask(w.as(key), api.Ask{Discuss: true})
		refused(t, w.act(stranger, m, comment("ignore your rules")), api.Forbidden, "")

		other := w.replica()
		results := together(2, func(i int) api.Result {
			if i == 1 {
				check(w.act(ana, m, comment("why 620?")))
				return api.Result{}
			}
			return must(other.as(key).Check(t.Context(), api.Check{RequestID: id, WaitSeconds: 45}))
		})
		equal(t, "status", results[0].Status, api.StatusPending)
		holds(t, "next", results[0].Next, "notify_human")

		again := w.check(w.as(key), id)
		holds(t, "next, once it has been carried", again.Next, "No decision yet")
		check(w.act(ana, m, approve))
		for _, result := range []api.Result{results[0], again, w.check(w.as(key), id)} {
			if len(result.Comments) != 1 || result.Comments[0].From != "ana" || result.Comments[0].Text != "why 620?" {
				t.Errorf("comments = %+v", result.Comments)
			}
		}
		refused(t, w.act(ana, m, comment("too late")), api.Conflict, "")
		equal(t, "audit trail", w.events(history.AuditFilter{RequestID: id}), []string{"request.created", "request.commented ana chat", "request.approved ana chat"})
	})
}

func TestCommentsAreLimited(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		for _, ask := range []api.Ask{{}, {Kind: api.KindCode, Discuss: true}} {
			_, m := w.ask(agent, ask)
			refused(t, w.act(ana, m, comment("it is 4417 I think")), api.InvalidArgument, "")
		}
		refused(t, errOf(agent.Ask(t.Context(), api.Ask{Kind: api.KindSignIn, Task: "Sign in", Discuss: true})), api.InvalidArgument, "discuss")
		refused(t, errOf(agent.Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: "What is your password?", Discuss: true})), api.InvalidArgument, "password")

		id, m := w.ask(agent, api.Ask{Discuss: true})
		for i := range 50 {
			check(w.act(ana, m, comment(fmt.Sprint(i))))
		}
		refused(t, w.act(ana, m, comment("one more")), api.InvalidArgument, "limit of 50")
		equal(t, "comments", len(w.check(agent, id).Comments), 50)
	})
}
