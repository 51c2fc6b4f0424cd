package relay_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func listedIDs(list api.RequestList) (ids []string) {
	for _, r := range list.Requests {
		ids = append(ids, r.RequestID)
	}
	return ids
}

func TestACursorOutlastsChangesToTheList(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		var ids []string
		for range 5 {
			ids = slices.Insert(ids, 0, must(agent.Ask(t.Context(), manual)).RequestID)
			w.pass(time.Millisecond)
		}
		must(w.agent("default").Ask(t.Context(), manual))
		first := must(agent.List(t.Context(), api.ListQuery{Limit: 2}))
		equal(t, "first page", listedIDs(first), ids[:2])

		must(agent.Cancel(t.Context(), api.Cancel{RequestID: ids[1]}))
		must(agent.Ask(t.Context(), manual))
		last := must(agent.List(t.Context(), api.ListQuery{Cursor: first.Cursor, Limit: 3}))
		equal(t, "last page", listedIDs(last), ids[2:])
		equal(t, "its cursor", last.Cursor, "")

		refused(t, errOf(agent.List(t.Context(), api.ListQuery{Cursor: ids[0]})), api.InvalidArgument, "cursor")
		refused(t, errOf(agent.List(t.Context(), api.ListQuery{Limit: -1})), api.InvalidArgument, "limit")
	})
}

func TestTheListLeavesOutWhatIsDueToEnd(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{Policy: []byte("default: deny\ntools: {request_human: {action: allow}}")})
		w.stop()
		idle := w.open() // no sweep runs
		agent := must(idle.Agent(t.Context(), key.Key, ""))
		brief := manual
		brief.TTLSeconds = new(60.0)
		must(agent.Ask(t.Context(), brief))
		id := must(agent.Ask(t.Context(), manual)).RequestID
		w.pass(time.Minute)
		equal(t, "after a deadline", listedIDs(must(agent.List(t.Context(), api.ListQuery{}))), []string{id})
		check(idle.Operator().PauseKey(t.Context(), key.Name))
		equal(t, "after a pause", must(agent.List(t.Context(), api.ListQuery{})).Requests, []api.OpenRequest{})
	})
}

func TestTheListLeavesACodeUnread(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		id, m := w.ask(agent, api.Ask{Kind: api.KindCode, Task: "Sign in", Metadata: json.RawMessage(jobMetadata)})
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "407319"}))
		list := must(agent.List(t.Context(), api.ListQuery{}))
		result := w.check(agent, id)
		equal(t, "code", result.Code, "407319")
		equal(t, "list", list.Requests, []api.OpenRequest{{
			RequestID: id, Status: api.StatusCodeReady, Kind: api.KindCode, Task: "Sign in", ExpiresAt: result.ExpiresAt, Metadata: json.RawMessage(jobMetadata),
		}})
	})
}
