package relay_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

var manual = api.Ask{Kind: api.KindManual, Task: "Plug it in"}

func TestAFailedPostIsRetried(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		var tries atomic.Int32
		w.chat.setHook(func(context.Context, string, api.Message) error {
			switch tries.Add(1) {
			case 1:
				return errors.New("the platform is down")
			case 2:
				panic("a bug in the channel")
			default:
				return nil
			}
		})
		agent := w.agent("default")
		id := must(agent.Ask(t.Context(), manual)).RequestID
		eventually(t, "the error to show", func() bool { return w.check(agent, id).Deliveries[0].Error == "the platform is down" })
		eventually(t, "the post", func() bool { w.pass(time.Second); return len(w.chat.sent("post", id)) > 0 })
		equal(t, "deliveries", w.recorded(agent, id).Deliveries, []api.Delivery{{Via: "chat", To: "default", State: "sent"}})
	})
}

func TestRetryAfterHoldsBackThatDestinationAlone(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		var tries atomic.Int32
		w.chat.setHook(func(_ context.Context, _ string, m api.Message) error {
			if m.Address != "room" {
				return nil
			}
			tries.Add(1)
			return api.LimitAddress.RetryAfter(time.Hour, errors.New("rate limited"))
		})
		agent := w.agent("both")
		first, _ := w.ask(agent, manual)
		eventually(t, "the error to show", func() bool { return w.check(agent, first).Deliveries[0].Error != "" })
		second, m := w.ask(agent, manual)
		check(w.act(anaOnDM, m, done))
		w.settle()
		equal(t, "tries at the room", tries.Load(), 1)
		equal(t, "deliveries", w.check(agent, second).Deliveries, []api.Delivery{{Via: "chat", To: "both", State: "skipped"}, {Via: "dm", To: "ana", State: "sent"}})
	})
}

func TestAHungDestinationHoldsUpNoOtherAndLosesNothing(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		released := make(chan struct{})
		w.chat.setHook(func(ctx context.Context, _ string, m api.Message) error {
			if m.Address == "room" {
				select {
				case <-released:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
		const backlog = 400 // more than are leased as they are inserted
		stuck := w.agent("default")
		together(backlog, func(int) api.Result { return must(stuck.Ask(t.Context(), manual)) })
		w.ask(w.agent("dm"), manual)
		close(released)
		eventually(t, "the backlog", func() bool { return len(w.chat.sent("post", "")) > backlog })
		w.settle()
		equal(t, "posts", len(w.chat.sent("post", "")), backlog+1)
	})
}

func TestARequestThatNobodyCanBeToldOfIsUnreachable(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.chat.setHook(func(_ context.Context, _ string, m api.Message) error {
			if m.Address == "room" {
				return api.Permanent(errors.New("no such room"))
			}
			return nil
		})
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		got := must(w.agent("default").Ask(ctx, api.Ask{Kind: api.KindManual, Task: "x", WaitSeconds: 45}))
		equal(t, "result", []any{got.Status, got.Unreachable, got.Deliveries},
			[]any{api.StatusPending, true, []api.Delivery{{Via: "chat", To: "default", State: "failed", Error: "no such room"}}})
		holds(t, "next", got.Next, "Nobody could be told")

		agent := w.agent("both")
		id, _ := w.ask(agent, manual)
		equal(t, "unreachable with one prompt sent", w.recorded(agent, id).Unreachable, false)

		agent = w.agent("slow")
		id, m := w.ask(agent, manual)
		equal(t, "escalated at once to", []any{m.Address, m.Request.Escalated, w.check(agent, id).Unreachable}, []any{cy.ID, true, false})
	})
}

func TestAnAnswerDuringThePostIsStillDrawn(t *testing.T) {
	each(t, func(_ *testing.T, w *world) {
		w.chat.setHook(func(_ context.Context, verb string, m api.Message) error {
			if verb == "post" {
				return w.act(ana, m, approve)
			}
			return nil
		})
		_, m := w.ask(w.agent("default"), api.Ask{})
		w.redrawn(m, status(api.StatusApproved))
	})
}

func TestAPromptThatWasNeverRecordedIsRedrawnAfterAClick(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		shown := make(chan api.Message, 100)
		w.chat.setHook(func(_ context.Context, verb string, m api.Message) error {
			if verb == "post" {
				shown <- m
				return errors.New("timed out after posting")
			}
			return nil
		})
		must(w.agent("default").Ask(t.Context(), manual))
		m := <-shown
		click := func(id string, ref api.Ref) (api.Outcome, error) {
			return w.Desk().Act(t.Context(), api.Event{User: ana, ID: id, DeliveryID: m.DeliveryID, Ref: ref}, done)
		}
		equal(t, "first click is on a stray", must(click("1", refOf(m))).Stray, false)
		w.redrawn(m, status(api.StatusDone))
		out, err := click("2", api.Ref{Place: "room", ID: "duplicate"})
		refused(t, err, api.Conflict, "already")
		equal(t, "click on a duplicate", []any{out.Stray, out.Message.Request.Status}, []any{true, api.StatusDone})
	})
}

func TestWhatWasAcceptedWhileNothingRanIsSentOnceByReplicas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		w.stop()
		w.Relay = w.open()
		for i := range 50 {
			must(w.as(key).Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: fmt.Sprint(i)}))
		}
		replicas := together(3, func(int) *world { return w.replica() })
		eventually(t, "the prompts", func() bool { return len(w.chat.sent("post", "")) >= 50 })
		for _, replica := range replicas {
			replica.settle()
		}
		equal(t, "posts", len(w.chat.sent("post", "")), 50)
	})
}

func TestAFailedAttachmentDoesNotRepeatItsPrompt(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		var tries atomic.Int32
		w.chat.setHook(func(_ context.Context, verb string, _ api.Message) error {
			if verb == "attach" && tries.Add(1) == 1 {
				return errors.New("the upload failed")
			}
			return nil
		})
		id, _ := w.ask(w.agent("default"), api.Ask{Screenshot: "data:image/png;base64," + base64Of(png)})
		eventually(t, "the attachment", func() bool { return len(w.chat.sent("attach", id)) == 1 })
		equal(t, "attached", string(w.chat.sent("attach", id)[0].Screenshot), png)
		equal(t, "posts", len(w.chat.sent("post", id)), 1)
	})
}

func TestAReminderAndAnEscalationFireOnceAcrossRestartsAndReplicas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{Route: "slow"}).Key
		id, m := w.ask(w.as(key), api.Ask{})
		w.recorded(w.as(key), id)
		w.stop()
		w.start()
		w.replica()

		w.pass(5 * time.Minute)
		eventually(t, "the reminder", func() bool { return len(w.chat.sent("remind", id)) > 0 })
		refused(t, w.act(cy, m, approve), api.Forbidden, "")
		w.settle() // or the jump would end a lease, and the other replica would send again
		w.pass(5 * time.Minute)
		w.posted(id, 2)
		w.settle()
		w.pass(20 * time.Minute)
		w.settle()
		equal(t, "reminders and posts", []int{len(w.chat.sent("remind", id)), len(w.chat.sent("post", id))}, []int{1, 2})
		check(w.act(cy, m, approve))
		equal(t, "audit trail", w.events(history.AuditFilter{RequestID: id}), []string{"request.created", "request.reminded", "request.escalated", "request.approved cy dm"})
	})
}

func TestAShortRequestEscalatesHalfWayToExpiry(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		id, _ := w.ask(w.agent("slow"), api.Ask{TTLSeconds: new(240.0)})
		w.pass(2 * time.Minute)
		equal(t, "escalated to", w.posted(id, 2)[1].Address, cy.ID)
	})
}

func TestTheBacklogShowsWhatIsStuck(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, hook := w.agent("default"), newReceiver(t, 503)
		w.ask(agent, manual)
		_, m := w.ask(agent, api.Ask{CallbackURL: hook.URL})
		eventually(t, "an empty outbox", func() bool { return must(w.Operator().Backlog(t.Context())) == history.Backlog{OpenRequests: 2} })
		w.pass(10 * time.Minute)
		w.chat.setHook(func(context.Context, string, api.Message) error { return errors.New("down") })
		check(w.act(ana, m, approve))
		w.pass(5 * time.Minute)
		got := must(w.Operator().Backlog(t.Context()))
		equal(t, "open, lengths and minutes", []int{got.OpenRequests, got.Deliveries.Length, got.Callbacks.Length, int(got.Deliveries.OldestAge.Minutes()), int(got.Callbacks.OldestAge.Minutes())}, []int{1, 1, 1, 5, 5})
	})
}
