package relay_test

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// withRoute returns w's config with one route replaced, and leaves its maps alone.
func (w *world) withRoute(name string, route api.Route) relay.Config {
	cfg := w.cfg
	cfg.Routes = maps.Clone(cfg.Routes)
	cfg.Routes[name] = route
	return cfg
}

func TestAReloadMovesOpenRequestsToTheNewPeople(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, other := w.agent("pair"), w.replica()
		id, m := w.ask(agent, api.Ask{})
		equal(t, "vote", w.act(ana, m, approve), nil)
		cfg := w.withRoute("pair", api.Route{People: []string{"bo", "cy"}, Approvals: 2, Targets: w.cfg.Routes["oncall"].Targets})
		w.Reload(cfg)
		other.Reload(cfg)
		fresh := w.posted(id, 2)[1]
		equal(t, "address", fresh.Address, "D-cy")
		equal(t, "votes shown", len(fresh.Request.Approvals), 0)
		equal(t, "votes in the result", len(w.check(agent, id).Approvals), 0)
		equal(t, "vote", w.act(cy, fresh, approve), nil)
		equal(t, "status", w.check(agent, id).Status, api.StatusPending)
		equal(t, "vote", w.act(bo, m, approve), nil)
		equal(t, "approvals", w.check(agent, id).Approvals, []string{"cy", "bo"})
		equal(t, "prompts", len(w.chat.sent("post", id)), 2)
	})
}

func TestARestartGivesAnUnreachableRequestToNewPeople(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		w.Reload(w.withRoute("default", api.Route{EscalateTo: "gone"}))
		id := must(w.as(key).Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy?"})).RequestID
		w.stop()
		w.cfg = w.withRoute("default", api.Route{EscalateTo: "gone"})
		w.cfg = w.withRoute("gone", w.cfg.Routes["oncall"])
		w.start()
		equal(t, "vote", w.act(cy, w.posted(id, 1)[0], approve), nil)
		equal(t, "status", w.check(w.as(key), id).Status, api.StatusApproved)
	})
}

func TestAReloadDecidesAgainWhetherEnoughOthersCanApprove(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, room := w.agent("default"), w.cfg.Routes["default"].Targets
		id, m := w.ask(agent, api.Ask{RequestedBy: "ana"})
		reload := func(route api.Route, unreachable bool) {
			w.Reload(w.withRoute("default", route))
			eventually(t, "the request to follow", func() bool { return w.check(agent, id).Unreachable == unreachable })
		}
		equal(t, "unreachable", w.check(agent, id).Unreachable, true)
		reload(api.Route{People: []string{"ana", "bo"}, Targets: room}, false)
		reload(api.Route{People: []string{"ana"}, Targets: room}, true)
		reload(api.Route{People: []string{"ana"}, Targets: room, EscalateTo: "oncall"}, false)
		check(w.act(cy, m, approve))
		equal(t, "events", w.events(history.AuditFilter{RequestID: id}), []string{"request.created", "request.unreachable", "request.escalated", "request.approved cy dm"})
	})
}

func TestARequestThatReachesOnlyItsRequesterEscalates(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.chat.setHook(func(_ context.Context, _ string, m api.Message) error {
			if m.Address == "D-bo" {
				return api.Permanent(errors.New("closed"))
			}
			return nil
		})
		w.Reload(w.withRoute("default", api.Route{People: []string{"ana", "bo"}, EscalateTo: "oncall", Targets: []api.Target{
			{Via: "dm", Address: "D-ana", Person: "ana"}, {Via: "dm", Address: "D-bo", Person: "bo"},
		}}))
		id := must(w.agent("default").Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy?", RequestedBy: "ana"})).RequestID
		eventually(t, "cy's prompt", func() bool {
			return slices.ContainsFunc(w.chat.sent("post", id), func(m api.Message) bool { return m.Address == "D-cy" })
		})
	})
}

func TestSomebodyWhoHasLeftIsNotReminded(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		reminding := func(name string) relay.Config {
			route := w.cfg.Routes[name]
			route.RemindAfter = 5 * time.Minute
			return w.withRoute("default", route)
		}
		w.Reload(reminding("dm"))
		id, _ := w.ask(w.agent("default"), api.Ask{})
		w.Reload(reminding("oncall"))
		w.posted(id, 2)
		w.settle()
		w.pass(6 * time.Minute)
		w.settle()
		reminders := w.chat.sent("remind", id)
		equal(t, "reminders", len(reminders), 1)
		equal(t, "address", reminders[0].Address, "D-cy")
	})
}

func TestAReloadChangesLimitsAndPlans(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, cfg := w.agent("default"), w.cfg
		askWith := func(limits api.Limits, plans api.Plans) error {
			cfg.Limits, cfg.Plans = limits, plans
			w.Reload(cfg)
			return errOf(agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy?"}))
		}
		check(askWith(api.Limits{}, api.Plans{ProCallsPerDay: 5}))
		refused(t, askWith(api.Limits{OpenRequests: 1}, api.Plans{}), api.RateLimited, "1 request open")
		check(askWith(api.Limits{}, api.Plans{}))
		// A day can end between two calls, but not twice.
		oneADay := func() error { return askWith(api.Limits{}, api.Plans{ProCallsPerDay: 1}) }
		refused(t, cmp.Or(oneADay(), oneADay()), api.RateLimited, "calls a day")
	})
}

func TestAPromptToSomebodyWhoHasLeftReachesNobody(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.chat.setHook(func(_ context.Context, _ string, m api.Message) error {
			if m.Address == "D-bo" {
				return api.Permanent(errors.New("closed"))
			}
			return nil
		})
		only := func(person string) relay.Config {
			return w.withRoute("default", api.Route{People: []string{person}, Targets: []api.Target{{Via: "dm", Address: "D-" + person, Person: person}}})
		}
		w.Reload(only("ana"))
		agent := w.agent("default")
		id, _ := w.ask(agent, api.Ask{})
		w.Reload(only("bo"))
		eventually(t, "it to be unreachable", func() bool { return w.check(agent, id).Unreachable })
		w.Reload(only("ana"))
		eventually(t, "it to be reachable", func() bool { return !w.check(agent, id).Unreachable })
	})
}
