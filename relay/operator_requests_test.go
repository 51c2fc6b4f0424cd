package relay_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// listed follows a list to its end.
func (w *world) listed(filter history.RequestFilter) (ids []string, pages int) {
	for {
		page := must(w.Operator().Requests(w.t.Context(), filter))
		for _, row := range page.Requests {
			ids = append(ids, row.ID)
		}
		if pages++; page.Next == "" {
			return ids, pages
		}
		filter.Before = page.Next
	}
}

func TestTheOperatorFiltersRequests(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		ask := func(agent *relay.Agent, task string) (string, api.Message) {
			w.pass(time.Second)
			return w.ask(agent, api.Ask{Kind: api.KindApproval, Task: task})
		}
		denied, m := ask(w.as(key.Key), "Refund 100% of it")
		check(w.act(ana, m, deny))
		pair, m := ask(w.agent("pair"), "Refund 100 dollars")
		check(w.act(bo, m, approve))
		check(w.act(ana, m, approve))
		open, _ := ask(w.as(key.Key), "Deploy")
		oncall, _ := ask(w.agent("oncall"), "Restart")
		detail := must(w.Operator().Request(t.Context(), pair))
		equal(t, "votes", []any{len(detail.Votes), detail.Votes[0].Person, detail.Votes[0].Via}, []any{2, "bo", "chat"})

		for filter, want := range map[history.RequestFilter][]string{
			{}:                                   {oncall, open},
			{Key: key.Name}:                      {open},
			{Person: "cy"}:                       {oncall},
			{Person: "nobody"}:                   nil,
			{Status: "pending", All: true}:       {oncall, open},
			{Status: "denied"}:                   {denied},
			{All: true}:                          {oncall, open, pair, denied},
			{All: true, Key: key.Name}:           {open, denied},
			{All: true, Person: "ana"}:           {pair, denied},
			{All: true, Person: "bo"}:            {pair},
			{All: true, Person: "b"}:             nil,
			{All: true, Kind: "manual"}:          nil,
			{All: true, Search: "refund"}:        {pair, denied},
			{All: true, Search: "100%"}:          {denied},
			{All: true, Since: detail.CreatedAt}: {oncall, open, pair},
			{All: true, Until: detail.CreatedAt}: {denied},
		} {
			filter.Limit = 1
			got, _ := w.listed(filter)
			equal(t, fmt.Sprintf("%+v", filter), got, want)
		}
		refused(t, errOf(w.Operator().Requests(t.Context(), history.RequestFilter{Before: "x"})), api.InvalidArgument, "first page")

		w.stop()
		w.Relay = w.open()
		w.pass(8 * 24 * time.Hour)
		waiting, _ := w.listed(history.RequestFilter{})
		latest := must(w.Operator().Requests(t.Context(), history.RequestFilter{All: true})).Requests[0]
		equal(t, "past the deadline, with no sweep", []any{len(waiting), latest.Status}, []any{0, api.StatusExpired})
	})
}

func TestALongHistoryIsSearchedInBoundedPages(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		id, m := w.ask(w.agent("default"), api.Ask{Kind: api.KindApproval, Task: "needle"})
		check(w.act(ana, m, deny))
		want := append(must(w.CopyRequest(t.Context(), id, 5200, 40)), id)
		for _, filter := range []history.RequestFilter{{All: true}, {Status: "denied"}, {All: true, Person: "ana"}} {
			filter.Search, filter.Limit = "needle", 1000
			got, pages := w.listed(filter)
			equal(t, "found", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
			equal(t, "pages", pages, 2)
		}
	})
}

func TestTheOperatorSeesNoCodeLinkOrAddress(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, hook := w.agent("links"), newReceiver(t)
		hook.Close()
		token := "ghp_" + strings.Repeat("a1B2", 9)
		linked, link := w.ask(agent, api.Ask{Kind: api.KindManual, LiveViewURL: "https://live.example/MARKER"})
		agent = w.agent("default")
		coded, m := w.ask(agent, api.Ask{Kind: api.KindCode, Task: "Use " + token, CallbackURL: hook.URL + "/MARKER"})
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "MARKER-CODE"}))
		eventually(t, "the failure", func() bool { return must(w.Operator().Request(t.Context(), coded)).Callbacks[0].Error != "" })

		a, b := must(w.Operator().Request(t.Context(), linked)), must(w.Operator().Request(t.Context(), coded))
		shown := string(must(json.Marshal([]any{a, a.Request, b, must(w.Operator().Requests(t.Context(), history.RequestFilter{}))})))
		for _, secret := range []string{"MARKER", token, link.Link, "ana@example.com", "127.0.0.1"} {
			equal(t, secret+" is shown", strings.Contains(shown, secret), false)
		}
		equal(t, "code", w.check(agent, coded).Code, "MARKER-CODE")
	})
}

func TestTheOperatorCancelsAndAnswersNothing(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, operator := w.agent("default"), w.open().Operator()
		id, m := w.ask(agent, api.Ask{})
		check(operator.Cancel(t.Context(), id))
		check(operator.Cancel(t.Context(), id))
		w.redrawn(m, status(api.StatusCancelled))
		got := must(operator.Request(t.Context(), id))
		equal(t, "after two cancels", []any{got.AnsweredBy, len(got.Events), got.Events[1].Event, got.Events[1].Via}, []any{"", 2, "request.cancelled", "operator"})

		id, m = w.ask(agent, api.Ask{})
		check(w.act(ana, m, deny))
		refused(t, operator.Cancel(t.Context(), id), api.Conflict, "already denied")
		refused(t, operator.Cancel(t.Context(), "req_none"), api.NotFound, "requests list")
	})
}

func TestTheLatestCallbackIsKeptAndSentAgain(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key, hook, operator := w.key(relay.KeyOptions{}), newReceiver(t, 204, 410, 204), w.open().Operator()
		id, m := w.ask(w.as(key.Key), api.Ask{Kind: api.KindCode, CallbackURL: hook.URL})
		refused(t, operator.Resend(t.Context(), id), api.Conflict, "no callback yet")
		reaches := func(want string) {
			eventually(t, want, func() bool {
				var states []string
				for _, c := range must(operator.Request(t.Context(), id)).Callbacks {
					states = append(states, c.State+" "+c.Error)
				}
				return strings.Join(states, "|") == want
			})
		}
		check(w.act(ana, m, api.Input{Action: api.ActionCode, Text: "123456"}))
		reaches("sent ")
		w.check(w.as(key.Key), id)
		reaches("sent |failed the receiver answered 410")

		w.pass(48 * time.Hour)
		check(operator.Resend(t.Context(), id))
		reaches("sent |sent ")
		posts := hook.await(t, 3)
		equal(t, "the second copy", []any{posts[2].header.Get("webhook-id"), posts[2].body, posts[2].signedWith(key.SigningSecret)},
			[]any{posts[1].header.Get("webhook-id"), posts[1].body, true})
		events := must(operator.Request(t.Context(), id)).Events
		equal(t, "last event", events[len(events)-1].Event, "callback.resent")
	})
}
