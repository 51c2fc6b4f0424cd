package relay_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// limit has the platform refuse one sort of call until lift is called.
func (w *world) limit(verb string, scope api.LimitScope) (refusals *atomic.Int32, lift func()) {
	refusals = new(atomic.Int32)
	w.chat.setHook(func(_ context.Context, called string, _ api.Message) error {
		if called != verb {
			return nil
		}
		refusals.Add(1)
		return scope.RetryAfter(time.Second, errors.New("rate limited"))
	})
	return refusals, func() { w.chat.setHook(nil) }
}

func requestIDs(messages []api.Message) (ids []string) {
	for _, m := range messages {
		ids = append(ids, m.Request.ID)
	}
	return ids
}

func TestACodePromptGoesAheadOfABacklogWhichKeepsItsOrder(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		refusals, lift := w.limit("post", api.LimitAddress)
		noisy := w.agent("default")
		backlog := []string{must(noisy.Ask(t.Context(), manual)).RequestID}
		eventually(t, "the refusal", func() bool { return w.check(noisy, backlog[0]).Deliveries[0].Error != "" })
		for range 4 {
			w.pass(time.Millisecond)
			backlog = append(backlog, must(noisy.Ask(t.Context(), manual)).RequestID)
		}
		other := must(w.agent("default").Ask(t.Context(), manual)).RequestID
		code := must(noisy.Ask(t.Context(), api.Ask{Kind: api.KindCode, Task: "Sign in"})).RequestID
		seen := refusals.Load()
		eventually(t, "another probe", func() bool { return refusals.Load() > seen })
		lift()
		w.posted(backlog[4], 1)
		equal(t, "posts", requestIDs(w.chat.sent("post", "")), slices.Concat([]string{code, backlog[0], other}, backlog[1:]))
	})
}

func TestALimitOnEditsStopsNoPostAndTheAnsweredPromptIsRedrawnFirst(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		var ids []string
		var prompts []api.Message
		for i := range 5 {
			id, m := w.ask(agent, api.Ask{Task: fmt.Sprint("Deploy ", i)})
			w.recorded(agent, id)
			ids, prompts = append(ids, id), append(prompts, m)
		}
		refusals, lift := w.limit("edit", api.LimitMethod)
		check(w.act(ana, prompts[0], approve))
		eventually(t, "the refusal", func() bool { return w.check(agent, ids[0]).Deliveries[0].Error != "" })
		for _, id := range ids[1:] {
			must(agent.Cancel(t.Context(), api.Cancel{RequestID: id}))
		}
		refused(t, w.act(ana, prompts[1], approve), api.Conflict, "cancelled")
		w.ask(agent, manual)
		seen := refusals.Load()
		eventually(t, "another probe", func() bool { return refusals.Load() > seen })
		lift()
		eventually(t, "the redraws", func() bool { return len(w.chat.sent("edit", "")) >= len(ids) })
		equal(t, "the first redraws", requestIDs(w.chat.sent("edit", ""))[:2], []string{ids[1], ids[0]})
	})
}

func TestAnEditThatOutlivesItsLeaseIsDrawnOver(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("pair")
		id := must(agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"})).RequestID
		m := w.posted(id, 1)[0]
		w.recorded(agent, id)
		frozen, thaw := make(chan struct{}), make(chan struct{})
		var first atomic.Bool
		w.chat.setHook(func(_ context.Context, verb string, _ api.Message) error {
			if verb == "edit" && first.CompareAndSwap(false, true) {
				close(frozen)
				<-thaw
			}
			return nil
		})
		check(w.act(ana, m, approve))
		<-frozen
		check(w.replica().act(bo, m, approve))
		eventually(t, "the other replica's edit", func() bool { w.pass(time.Second); return len(w.chat.sent("edit", id)) > 0 })
		close(thaw)
		eventually(t, "the old edit", func() bool {
			return slices.ContainsFunc(w.chat.sent("edit", id), func(m api.Message) bool { return m.Request.Status == api.StatusPending })
		})
		w.redrawn(m, status(api.StatusApproved))
	})
}

func TestAReminderThatReachesNobodyIsNotAudited(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.limit("post", api.LimitAddress)
		id := must(w.agent("slow").Ask(t.Context(), manual)).RequestID
		w.pass(10 * time.Minute)
		events := func() []string { return w.events(history.AuditFilter{RequestID: id}) }
		eventually(t, "the escalation", func() bool { return slices.Contains(events(), "request.escalated") })
		equal(t, "audit trail", events(), []string{"request.created", "request.escalated"})
	})
}

func TestTheCopyThatWasAnsweredIsRedrawnBeforeTheOthers(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("one platform")
		id := must(agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"})).RequestID
		copies := w.posted(id, 2)
		answered := copies[slices.IndexFunc(copies, func(m api.Message) bool { return !m.Shared })]
		w.recorded(agent, id)
		refusals, lift := w.limit("edit", api.LimitMethod)
		check(w.act(ana, answered, approve))
		eventually(t, "a probe after both were refused", func() bool { return refusals.Load() > 2 })
		lift()
		eventually(t, "a redraw", func() bool { return len(w.chat.sent("edit", id)) > 0 })
		equal(t, "the first redraw", w.chat.sent("edit", id)[0].DeliveryID, answered.DeliveryID)
	}, func(cfg *relay.Config) { // the copies must share a limit
		cfg.Routes["one platform"] = api.Route{People: []string{"ana"}, Targets: []api.Target{
			{Via: "chat", Address: "room"}, {Via: "chat", Address: ana.ID, Person: "ana"},
		}}
	})
}
