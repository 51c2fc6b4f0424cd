package relay_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// runFor moves the clock in steps so small that the relay never seems to have slept.
func (w *world) runFor(d time.Duration) {
	const step = 2 * time.Second
	for w.settle(); d > 0; d -= step {
		w.pass(step)
		w.settle()
	}
}

// statusOf reads a request as the operator does, which is no word from its waiter.
func (w *world) statusOf(id string) api.Status {
	return must(w.Operator().Request(w.t.Context(), id)).Status
}

func TestAPromptIsWithdrawnOnceItsWaiterIsSilent(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		from := func(source api.Source, callbackURL string) api.ToolCall {
			call := toolCall("refund", `{}`)
			call.Source, call.CallbackURL = source, callbackURL
			return call
		}
		ask := api.Ask{Kind: api.KindApproval, Task: "Deploy?", WithdrawIfGone: true, IdempotencyKey: "gone"}
		_, asked := w.ask(agent, ask)
		gated, living := from(api.SourceGate, ""), from(api.SourceGate, "")
		gone := []api.Message{asked, w.prompted(agent, gated), w.prompted(agent, from(api.SourcePreToolUse, "")), w.prompted(agent, from(api.SourcePermissionRequest, ""))}
		_, plain := w.ask(agent, api.Ask{})
		checkedID, checked := w.ask(agent, api.Ask{WithdrawIfGone: true})
		kept := []api.Message{plain, checked, w.prompted(agent, living), w.prompted(agent, from(api.SourceSDK, "")), w.prompted(agent, from(api.SourceGate, "http://127.0.0.1:1/"))}

		w.runFor(30 * time.Second)
		equal(t, "half-way", w.statusOf(asked.Request.ID), api.StatusPending)
		w.check(agent, checkedID)
		w.permit(agent, living)
		w.runFor(32 * time.Second)
		for _, m := range gone {
			w.redrawn(m, func(r api.Request) bool { return r.CancelReason == api.CancelAbandoned })
			refused(t, w.act(ana, m, approve), api.Conflict, "cancelled")
		}
		for _, m := range kept {
			check(w.act(ana, m, approve))
		}

		// Waiters that come back ask again.
		check(w.act(ana, w.prompted(agent, gated), approve))
		equal(t, "verdict", w.permit(agent, gated).Decision, api.DecisionAllow)
		ask.TTLSeconds = new(600.0)
		again, _ := w.ask(agent, ask)
		equal(t, "statuses", []api.Status{w.statusOf(asked.Request.ID), w.statusOf(again)}, []api.Status{api.StatusCancelled, api.StatusPending})
	})
}

func TestSilenceCountsOnlyWhileARelayCouldHear(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		id := w.prompted(w.agent("default"), toolCall("refund", `{}`)).Request.ID
		w.stop()
		w.pass(5 * time.Minute)
		w.start()
		w.runFor(30 * time.Second)
		equal(t, "after a restart", w.statusOf(id), api.StatusPending)
		w.pass(5 * time.Minute)
		w.runFor(30 * time.Second)
		equal(t, "after the relay's machine slept", w.statusOf(id), api.StatusPending)
		w.runFor(32 * time.Second)
		equal(t, "a minute later", w.statusOf(id), api.StatusCancelled)
	})
}

func TestTheEndOfARunWithdrawsItsPromptsAndGetsPastUsedUpLimits(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent, inSession := w.as(key.Key), func(session string) api.ToolCall {
			call := toolCall("refund", `{}`)
			call.Origin.Session = session
			return call
		}
		call, other := w.prompted(agent, inSession("s1")), w.prompted(agent, inSession("s2"))
		_, stop := w.ask(agent, api.Ask{Kind: api.KindQuestion, IdempotencyKey: api.StopKey("s1")})
		refused(t, errOf(agent.Notify(t.Context(), api.Notice{Text: "Hello"})), api.RateLimited, "requests a minute")

		death := api.RunEnd{Sessions: []string{"s1"}, Notice: "It died."}
		for range 5 {
			equal(t, "queued", must(agent.EndRun(t.Context(), death)).Queued(), true)
		}
		refused(t, errOf(agent.EndRun(t.Context(), death)), api.RateLimited, "notices of a death")
		for _, m := range []api.Message{call, stop} {
			w.redrawn(m, func(r api.Request) bool { return r.CancelReason == api.CancelEnded })
		}
		equal(t, "another session's prompt", w.statusOf(other.Request.ID), api.StatusPending)

		w.setPolicy(key, `{"tools": {"notify_human": {"action": "deny"}}}`)
		refused(t, errOf(w.as(key.Key).EndRun(t.Context(), death)), api.Forbidden, "denies notify_human")
	}, func(cfg *relay.Config) { cfg.Limits.RequestsPerMinute = 3 })
}
