package relay_test

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func dmRoute(approvals int, people ...string) api.Route {
	route := api.Route{People: people, Approvals: approvals}
	for _, person := range people {
		route.Targets = append(route.Targets, api.Target{Via: "dm", Address: "D-" + person, Person: person})
	}
	return route
}

// sentTo returns what the channel was given for an address.
func (c *channel) sentTo(address string) (calls []channelCall) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.calls {
		if call.Address == address {
			calls = append(calls, call)
		}
	}
	return calls
}

func TestWhoeverHasLeftIsSentNothingNew(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		before := dmRoute(1, "ana", "cy")
		before.Targets = append(before.Targets, api.Target{Via: "chat", Address: "room"})
		w.Reload(w.withRoute("default", before))
		agent := w.agent("default")
		posted, m := w.ask(agent, api.Ask{Kind: api.KindQuestion})
		w.recorded(agent, posted)

		// A prompt and a notice are still queued when cy and the room leave.
		w.chat.setHook(func(context.Context, string, api.Message) error { return errors.New("down") })
		queued := must(agent.Ask(t.Context(), api.Ask{Kind: api.KindCaptcha, Task: "Solve it", LiveViewURL: "https://live.example/1"})).RequestID
		must(agent.Notify(t.Context(), api.Notice{Text: "To the route"}))
		w.settle()
		w.Reload(w.withRoute("default", dmRoute(1, "ana")))
		w.chat.setHook(nil)
		w.pass(time.Minute)

		notified := must(agent.Notify(t.Context(), api.Notice{Text: "Under the request", RequestID: posted}))
		equal(t, "who is told", notified.Deliveries, []api.Delivery{{Via: "dm", To: "ana", State: "queued"}})
		check(w.act(ana, m, api.Input{Action: api.ActionAnswer, Text: "the new supplier"}))
		w.settle()
		equal(t, "what ana got", len(w.chat.sentTo("D-ana")), 5)
		for _, address := range []string{"D-cy", "room"} {
			calls := w.chat.sentTo(address)
			equal(t, "calls to "+address, len(calls), 2)
			equal(t, "the last of them", calls[len(calls)-1].Request, api.Request{
				ID: posted, Agent: m.Request.Agent, Kind: api.KindQuestion, Task: m.Request.Task, Status: api.StatusCancelled, CancelReason: api.CancelLeft,
			})
		}
		states := func(id string) (states []string) {
			for _, d := range w.check(agent, id).Deliveries {
				states = append(states, d.To+" "+d.State)
			}
			return states
		}
		equal(t, "the posted request", states(posted), []string{"default sent", "ana sent", "cy sent"})
		equal(t, "the queued request", states(queued), []string{"default skipped", "ana sent", "cy skipped"})

		w.Reload(w.withRoute("default", dmRoute(1, "ana", "cy")))
		equal(t, "the prompt for cy, who is back", w.posted(queued, 2)[1].Address, "D-cy")
	})
}

func TestALinkWorksOnlyWhileItsAddressIsListed(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		linking := func(version string) relay.Config {
			return w.withRoute("default", api.Route{People: []string{"ana"}, Targets: []api.Target{
				{Via: "webhook", Address: "https://hooks.example/" + version, Link: true},
				{Via: "email", Address: "ana@" + version + ".example", Person: "ana", Link: true},
			}})
		}
		w.Reload(linking("old"))
		key := w.key(relay.KeyOptions{AllowNotify: []string{"ops@example.com"}})
		id, _ := w.ask(w.as(key.Key), api.Ask{NotifyEmail: "ops@example.com"})
		old := w.posted(id, 3)
		for _, m := range old {
			must(w.Desk().ViewLink(t.Context(), path.Base(m.Link)))
		}

		w.Reload(linking("new"))
		check(w.Operator().UpdateKey(t.Context(), key.Name, relay.KeyOptions{AllowNotify: []string{}}))
		for _, m := range old {
			refused(t, errOf(w.Desk().ViewLink(t.Context(), path.Base(m.Link))), api.Forbidden, "no longer")
			refused(t, w.Desk().AnswerLink(t.Context(), path.Base(m.Link), approve), api.Forbidden, "no longer")
		}
		check(w.Desk().AnswerLink(t.Context(), path.Base(w.posted(id, 5)[4].Link), approve))
	})
}

func TestARequesterStaysBarredUnderANewName(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		room := w.cfg.Routes["default"].Targets
		w.Reload(w.withRoute("default", api.Route{People: []string{"ana", "bo"}, Targets: room}))
		_, m := w.ask(w.agent("default"), api.Ask{RequestedBy: "ana"})
		renamed := w.withRoute("default", api.Route{People: []string{"ana.lopez", "bo"}, Targets: room})
		renamed.People = maps.Clone(renamed.People)
		renamed.People["ana.lopez"] = renamed.People["ana"]
		delete(renamed.People, "ana")
		w.Reload(renamed)
		refused(t, w.act(ana, m, approve), api.Forbidden, "requested by you")
		check(w.act(bo, m, approve))
	})
}

func TestAQuorumThatCannotBeMetIsUnreachable(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.Reload(w.withRoute("default", dmRoute(2, "ana", "cy")))
		agent := w.agent("default")
		id, m := w.ask(agent, api.Ask{})
		check(w.act(ana, m, approve))
		w.Reload(w.withRoute("default", dmRoute(1, "ana")))
		eventually(t, "it to be unreachable", func() bool { return w.check(agent, id).Unreachable })
		holds(t, "next", w.check(agent, id).Next, "needs 2 approvals")

		w.Reload(w.withRoute("default", dmRoute(1, "ana", "bo")))
		eventually(t, "it to be reachable", func() bool { return !w.check(agent, id).Unreachable })

		// So it is if one of just enough people cannot be sent the prompt.
		w.chat.setHook(func(_ context.Context, _ string, m api.Message) error {
			if m.Address == "D-cy" {
				return api.Permanent(errors.New("closed"))
			}
			return nil
		})
		w.Reload(w.withRoute("default", dmRoute(2, "ana", "cy")))
		id, _ = w.ask(agent, api.Ask{})
		eventually(t, "the second to be unreachable", func() bool { return w.check(agent, id).Unreachable })
	})
}

// A group is the members that the channel lists, or nil while it cannot.
type group struct{ atomic.Pointer[[]string] }

func (c *channel) Members(context.Context, string) ([]string, error) {
	if members := c.group.Load(); members != nil {
		return slices.Clone(*members), nil
	}
	return nil, errors.New("down")
}

// onCall starts w again, with a default route that follows a group of ana and bo.
func (w *world) onCall() {
	w.stop()
	w.chat.group.Store(&[]string{ana.ID, bo.ID})
	w.cfg = w.withRoute("default", api.Route{Group: &api.Group{Via: "chat", ID: "S1", Room: "room"}})
	w.start()
	check(w.LoadGroups(w.t.Context(), map[string]api.Channel{"chat": w.chat}))
}

func TestAFormerMemberIsOutOnEveryReplica(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.onCall()
		_, m := w.ask(w.agent("default"), api.Ask{})
		other := *w
		other.Relay = w.open() // it does no background work, like one that has just been frozen
		channels := map[string]api.Channel{"chat": w.chat}
		check(other.LoadGroups(t.Context(), channels))

		w.stop()
		w.Relay = w.open()
		w.chat.group.Store(nil)
		w.Desk().GroupChanged("chat", "S1", nil, []string{bo.ID})
		holds(t, "the look-up", w.LoadGroups(t.Context(), channels).Error(), "down")
		refused(t, other.act(bo, m, approve), api.Forbidden, "not one of the people")
		check(other.act(ana, m, approve))
	})
}

func TestAGroupThatStaysEmptyMakesItsRequestsUnreachable(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.onCall()
		agent := w.agent("default")
		id, _ := w.ask(agent, api.Ask{})
		w.chat.group.Store(&[]string{})
		w.Desk().GroupChanged("chat", "S1", nil, []string{ana.ID, bo.ID})
		check(w.Reroute(t.Context(), id))
		equal(t, "unreachable during a handover", w.check(agent, id).Unreachable, false)
		w.pass(2 * time.Minute)
		eventually(t, "it to be unreachable", func() bool { return w.check(agent, id).Unreachable })
	})
}

func TestARenamedPersonKeepsTheirThreads(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.Reload(w.withRoute("default", dmRoute(1, "ana")))
		agent := w.agent("default")
		id, m := w.ask(agent, api.Ask{})
		w.recorded(agent, id)
		check(w.act(ana, m, approve))
		w.settle()

		renamed := dmRoute(1, "ana.lopez")
		renamed.Targets[0].Address = "D-ana"
		w.Reload(w.withRoute("default", renamed))
		before := len(w.chat.sentTo("D-ana"))
		must(agent.Notify(t.Context(), api.Notice{Text: "The refund failed", RequestID: id}))
		w.settle()
		equal(t, "new messages", len(w.chat.sentTo("D-ana"))-before, 1)
	})
}
