package relay_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestALateAnswerIsToldWhatHappened(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		ask := func(ask api.Ask) (id, shared, own string) {
			id, _ = w.ask(agent, ask)
			tokens := map[string]string{}
			for _, m := range w.posted(id, 2) {
				tokens[m.Address] = strings.TrimPrefix(m.Link, "https://relay.example/a/")
			}
			return id, tokens[""], tokens["ana@example.com"]
		}
		told := func(token, want string) {
			t.Helper()
			refused(t, w.Desk().AnswerLink(t.Context(), token, approve), api.Conflict, want)
		}
		first, _, stale := ask(api.Ask{})
		_, shared, own := ask(api.Ask{Replaces: first})
		told(stale, "A new one is waiting")
		equal(t, "replaced", must(w.Desk().ViewLink(t.Context(), stale)).Request.CancelReason, api.CancelReplaced)

		check(w.Desk().AnswerLink(t.Context(), own, approve))
		told(own, "Your first answer was taken")
		told(shared, "already approved by ana, so nothing")

		_, shared, own = ask(api.Ask{})
		check(w.Desk().AnswerLink(t.Context(), shared, deny))
		told(shared, "already denied by someone with the link. What you sent just now is different")
		told(own, "already denied by someone with the link, so nothing")

		_, shared, own = ask(editableRefund())
		check(w.Desk().AnswerLink(t.Context(), shared, editTo(0, "Sorry.", "580")))
		equal(t, "editors", must(w.Desk().ViewLink(t.Context(), own)).Request.Editors, []string{"someone with the link"})
	})
}

func TestASecondAnswerIsToldWhetherItIsTheOneThatStands(t *testing.T) {
	say := func(action api.Action, text string) api.Input { return api.Input{Action: action, Text: text} }
	choose := func(option int) api.Input { return api.Input{Action: api.ActionChoose, Option: option} }
	fill := func(seats string) api.Input {
		return api.Input{Action: api.ActionAnswer, Form: &api.Submission{Values: [][]string{{seats}}}}
	}
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		for _, c := range []struct {
			ask    api.Ask
			first  api.Input
			others []api.Input
		}{
			{editableRefund(), approve, []api.Input{deny, editTo(0, "Sorry.", "1")}},
			{editableRefund(), editTo(0, "Sorry.", "580"), []api.Input{approve, editTo(0, "Sorry.", "9000"), editTo(0, "Sorry.", "lots")}},
			{api.Ask{}, say(api.ActionDeny, "Not today"), []api.Input{approve, say(api.ActionDeny, "Never")}},
			{api.Ask{Kind: api.KindManual}, say(api.ActionDone, "Slot 2"), []api.Input{deny, say(api.ActionDone, "Slot 3")}},
			{api.Ask{Kind: api.KindQuestion}, say(api.ActionAnswer, " orders "), []api.Input{deny, say(api.ActionAnswer, "invoices")}},
			{api.Ask{Kind: api.KindQuestion, Options: []string{"Europe", "America"}}, choose(0), []api.Input{choose(1), choose(7)}},
			{api.Ask{Kind: api.KindQuestion, Fields: []api.Field{{Name: "seats", Label: "Seats", Type: api.FieldNumber}}}, fill("12"), []api.Input{fill("13"), fill("")}},
		} {
			for _, address := range []string{"", "ana@example.com"} { // a shared link, and a person's own
				id, _ := w.ask(agent, c.ask)
				posted := w.posted(id, 2)
				link := posted[slices.IndexFunc(posted, func(m api.Message) bool { return m.Address == address })].Link
				send := func(in api.Input) error { return w.Desk().AnswerLink(t.Context(), path.Base(link), in) }
				check(send(c.first))
				refused(t, send(c.first), api.Conflict, "first answer was taken")
				for _, other := range c.others {
					refused(t, send(other), api.Conflict, "is different, and was not used")
				}
			}
		}

		_, m := w.ask(w.agent("default"), api.Ask{Kind: api.KindCode})
		check(w.act(ana, m, say(api.ActionCode, "407319")))
		for _, code := range []string{"407319", "111111"} {
			refused(t, w.act(ana, m, say(api.ActionCode, code)), api.Conflict, "A code was already sent by ana, and it stands. The one")
		}
		equal(t, "the status", must(w.Desk().View(t.Context(), ana, m.DeliveryID)).Request.Status, api.StatusCodeReady)
	})
}

func TestASecondTapIsNotToldThatItGaveAGrant(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		_, agent := w.coder()
		m := w.granted(agent, bash("tracker list"), api.ActionGrantSame)
		refused(t, w.act(ana, m, api.Input{Action: api.ActionGrantSame}), api.Conflict, "first answer was taken")
		refused(t, w.act(ana, m, api.Input{Action: api.ActionGrantSimilar}), api.Conflict, "was not used")
	})
}
