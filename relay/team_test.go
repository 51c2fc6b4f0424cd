package relay_test

import (
	"maps"
	"testing"

	"github.com/handoff/handoff/relay"
)

// withRoute returns w's config with one route replaced, and leaves its maps alone.
func (w *world) withRoute(name string, route relay.Route) relay.Config {
	cfg := w.cfg
	cfg.Routes = maps.Clone(cfg.Routes)
	cfg.Routes[name] = route
	return cfg
}

func TestAReloadMovesOpenRequestsToTheNewPeople(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, other := w.agent("pair"), w.replica()
		id, m := w.ask(agent, relay.Ask{})
		equal(t, "vote", w.act(ana, m, approve), nil)
		cfg := w.withRoute("pair", relay.Route{People: []string{"bo", "cy"}, Approvals: 2, Targets: w.cfg.Routes["oncall"].Targets})
		w.Reload(cfg)
		other.Reload(cfg)
		fresh := w.posted(id, 2)[1]
		equal(t, "address", fresh.Address, "D-cy")
		equal(t, "votes shown", len(fresh.Request.Approvals), 0)
		equal(t, "votes in the result", len(w.check(agent, id).Approvals), 0)
		equal(t, "vote", w.act(cy, fresh, approve), nil)
		equal(t, "status", w.check(agent, id).Status, relay.StatusPending)
		equal(t, "vote", w.act(bo, m, approve), nil)
		equal(t, "approvals", w.check(agent, id).Approvals, []string{"cy", "bo"})
		equal(t, "prompts", len(w.chat.sent("post", id)), 2)
	})
}

func TestARestartGivesAnUnreachableRequestToNewPeople(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		w.Reload(w.withRoute("default", relay.Route{EscalateTo: "gone"}))
		id := must(w.as(key).Ask(t.Context(), relay.Ask{Kind: relay.KindApproval, Task: "Deploy?"})).RequestID
		w.stop()
		w.cfg = w.withRoute("default", relay.Route{EscalateTo: "gone"})
		w.cfg = w.withRoute("gone", w.cfg.Routes["oncall"])
		w.start()
		equal(t, "vote", w.act(cy, w.posted(id, 1)[0], approve), nil)
		equal(t, "status", w.check(w.as(key), id).Status, relay.StatusApproved)
	})
}
