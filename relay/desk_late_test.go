package relay_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
)

func TestALateAnswerIsToldWhatHappened(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		ask := func(ask relay.Ask) (id, shared, own string) {
			id, _ = w.ask(agent, ask)
			tokens := map[string]string{}
			for _, m := range w.posted(id, 2) {
				tokens[m.Address] = strings.TrimPrefix(m.Link, "https://relay.example/a/")
			}
			return id, tokens[""], tokens["ana@example.com"]
		}
		told := func(token, want string) {
			t.Helper()
			refused(t, w.Desk().AnswerLink(t.Context(), token, approve), relay.Conflict, want)
		}
		first, _, stale := ask(relay.Ask{})
		_, shared, own := ask(relay.Ask{Replaces: first})
		told(stale, "A new one is waiting")
		equal(t, "replaced", must(w.Desk().ViewLink(t.Context(), stale)).Request.CancelReason, relay.CancelReplaced)

		check(w.Desk().AnswerLink(t.Context(), own, approve))
		told(own, "Your first answer was taken")
		told(shared, "already approved by ana, so nothing")

		_, shared, own = ask(relay.Ask{})
		check(w.Desk().AnswerLink(t.Context(), shared, deny))
		told(shared, "already denied by someone with the link. What you sent just now is different")
		told(own, "already denied by someone with the link, so nothing")

		_, shared, own = ask(editableRefund())
		check(w.Desk().AnswerLink(t.Context(), shared, editTo(0, "Sorry.", "580")))
		equal(t, "editors", must(w.Desk().ViewLink(t.Context(), own)).Request.Editors, []string{"someone with the link"})
	})
}

func TestASecondAnswerIsToldWhetherItIsTheOneThatStands(t *testing.T) {
	say := func(action relay.Action, text string) relay.Input { return relay.Input{Action: action, Text: text} }
	choose := func(option int) relay.Input { return relay.Input{Action: relay.ActionChoose, Option: option} }
	fill := func(seats string) relay.Input {
		return relay.Input{Action: relay.ActionAnswer, Form: &relay.Submission{Values: [][]string{{seats}}}}
	}
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		for _, c := range []struct {
			ask    relay.Ask
			first  relay.Input
			others []relay.Input
		}{
			{editableRefund(), approve, []relay.Input{deny, editTo(0, "Sorry.", "1")}},
			{editableRefund(), editTo(0, "Sorry.", "580"), []relay.Input{approve, editTo(0, "Sorry.", "9000"), editTo(0, "Sorry.", "lots")}},
			{relay.Ask{}, say(relay.ActionDeny, "Not today"), []relay.Input{approve, say(relay.ActionDeny, "Never")}},
			{relay.Ask{Kind: relay.KindManual}, say(relay.ActionDone, "Slot 2"), []relay.Input{deny, say(relay.ActionDone, "Slot 3")}},
			{relay.Ask{Kind: relay.KindQuestion}, say(relay.ActionAnswer, " orders "), []relay.Input{deny, say(relay.ActionAnswer, "invoices")}},
			{relay.Ask{Kind: relay.KindQuestion, Options: []string{"Europe", "America"}}, choose(0), []relay.Input{choose(1), choose(7)}},
			{relay.Ask{Kind: relay.KindQuestion, Fields: []relay.Field{{Name: "seats", Label: "Seats", Type: relay.FieldNumber}}}, fill("12"), []relay.Input{fill("13"), fill("")}},
		} {
			for _, address := range []string{"", "ana@example.com"} { // a shared link, and a person's own
				id, _ := w.ask(agent, c.ask)
				posted := w.posted(id, 2)
				link := posted[slices.IndexFunc(posted, func(m relay.Message) bool { return m.Address == address })].Link
				send := func(in relay.Input) error { return w.Desk().AnswerLink(t.Context(), path.Base(link), in) }
				check(send(c.first))
				refused(t, send(c.first), relay.Conflict, "first answer was taken")
				for _, other := range c.others {
					refused(t, send(other), relay.Conflict, "is different, and was not used")
				}
			}
		}

		_, m := w.ask(w.agent("default"), relay.Ask{Kind: relay.KindCode})
		check(w.act(ana, m, say(relay.ActionCode, "407319")))
		for _, code := range []string{"407319", "111111"} {
			refused(t, w.act(ana, m, say(relay.ActionCode, code)), relay.Conflict, "A code was already sent by ana, and it stands. The one")
		}
		equal(t, "the status", must(w.Desk().View(t.Context(), ana, m.DeliveryID)).Request.Status, relay.StatusCodeReady)
	})
}

func TestASecondTapIsNotToldThatItGaveAGrant(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		_, agent := w.coder()
		m := w.granted(agent, bash("tracker list"), relay.ActionGrantSame)
		refused(t, w.act(ana, m, relay.Input{Action: relay.ActionGrantSame}), relay.Conflict, "first answer was taken")
		refused(t, w.act(ana, m, relay.Input{Action: relay.ActionGrantSimilar}), relay.Conflict, "was not used")
	})
}
