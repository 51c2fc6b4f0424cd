package relay_test

import (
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
		told(shared, "already denied by someone with the link. If that was you")
		told(own, "already denied by someone with the link, so nothing")

		_, shared, own = ask(editableRefund())
		check(w.Desk().AnswerLink(t.Context(), shared, editTo(0, "Sorry.", "580")))
		equal(t, "editors", must(w.Desk().ViewLink(t.Context(), own)).Request.Editors, []string{"someone with the link"})
	})
}
