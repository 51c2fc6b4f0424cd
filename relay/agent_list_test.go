package relay_test

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
)

func listedIDs(list relay.RequestList) (ids []string) {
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
		first := must(agent.List(t.Context(), relay.ListQuery{Limit: 2}))
		equal(t, "first page", listedIDs(first), ids[:2])

		must(agent.Cancel(t.Context(), relay.Cancel{RequestID: ids[1]}))
		must(agent.Ask(t.Context(), manual))
		last := must(agent.List(t.Context(), relay.ListQuery{Cursor: first.Cursor, Limit: 3}))
		equal(t, "last page", listedIDs(last), ids[2:])
		equal(t, "its cursor", last.Cursor, "")

		refused(t, errOf(agent.List(t.Context(), relay.ListQuery{Cursor: ids[0]})), relay.InvalidArgument, "cursor")
		refused(t, errOf(agent.List(t.Context(), relay.ListQuery{Limit: -1})), relay.InvalidArgument, "limit")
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
		equal(t, "after a deadline", listedIDs(must(agent.List(t.Context(), relay.ListQuery{}))), []string{id})
		check(idle.PauseKey(t.Context(), key.Name))
		equal(t, "after a pause", must(agent.List(t.Context(), relay.ListQuery{})).Requests, []relay.OpenRequest{})
	})
}

func TestTheListLeavesACodeUnread(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		id, m := w.ask(agent, relay.Ask{Kind: relay.KindCode, Task: "Sign in", Metadata: json.RawMessage(jobMetadata)})
		check(w.act(ana, m, relay.Input{Action: relay.ActionCode, Text: "407319"}))
		list := must(agent.List(t.Context(), relay.ListQuery{}))
		result := w.check(agent, id)
		equal(t, "code", result.Code, "407319")
		equal(t, "list", list.Requests, []relay.OpenRequest{{
			RequestID: id, Status: relay.StatusCodeReady, Kind: relay.KindCode, Task: "Sign in", ExpiresAt: result.ExpiresAt, Metadata: json.RawMessage(jobMetadata),
		}})
	})
}
