package relay_test

import (
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

const madeUp = "madeUp1madeUp1madeUp1madeUp1"

// token is a credential that names the place where it was planted.
func token(place string) string { return "ghp_" + place + madeUp }

// plantCredentials puts one in each sort of text, and returns a function which checks
// that the agent gets them all back.
func plantCredentials(t *testing.T, w *world, hook *receiver) (checkOriginals func()) {
	key := w.key(relay.KeyOptions{Policy: []byte(`{"tools": {"ls": {"action": "allow"}}}`)}).Key
	agent := w.as(key)
	approval := api.Ask{
		Kind: api.KindApproval, Task: "Refund the lamp with " + token("task"), URL: "https://shop.example/?token=" + token("url"), IdempotencyKey: "once",
		Context: []byte(`{"a":"` + token("context") + `"}`), Metadata: []byte(`{"a":"` + token("metadata") + `"}`), Discuss: true, CallbackURL: hook.URL,
		Action: []byte(`{"amount":620,"password":"Zq7` + madeUp + `"}`), Editable: []string{"amount", "password"},
	}
	edited, m := w.ask(agent, approval)
	check(w.act(ana, m, api.Input{Action: api.ActionComment, Text: "Is " + token("comment") + " live?"}))
	check(w.act(ana, m, editTo(0, "580", "Yp6"+madeUp)))

	chosen, m := w.ask(agent, api.Ask{Kind: api.KindQuestion, Options: []string{token("option"), "none"}})
	check(w.act(ana, m, api.Input{Action: api.ActionChoose}))
	handoff := must(agent.Handoff(t.Context(), api.Handoff{Task: "Make a token", Handle: "h"})).RequestID
	check(w.act(ana, w.posted(handoff, 1)[0], api.Input{Action: api.ActionDone, Text: token("note")}))
	w.ask(agent, api.Ask{Task: "Still open, with " + token("open")})

	input := `{"command":"GH_TOKEN=` + token("input") + ` frob"}`
	call := toolCall("Bash", input)
	check(w.act(ana, w.prompted(agent, call), api.Input{Action: api.ActionGrantSame}))
	w.permit(agent, toolCall("ls", `{}`))
	must(agent.Notify(t.Context(), api.Notice{Text: "Pushed with " + token("notice")}))
	w.settle()

	return func() {
		t.Helper()
		agent := w.as(key)
		result := must(agent.Ask(t.Context(), approval))
		equal(t, "replay", result.RequestID, edited)
		equal(t, "action", string(result.Action), `{"amount":580,"password":"Yp6`+madeUp+`"}`)
		equal(t, "metadata", result.Metadata, approval.Metadata)
		holds(t, "comment", result.Comments[0].Text, token("comment"))
		equal(t, "answer", w.check(agent, chosen).Answer, token("option"))
		equal(t, "inbox", must(agent.Inbox(t.Context(), api.InboxQuery{Handle: "h"})).Notifications[0].Note, token("note"))
		holds(t, "list", must(agent.List(t.Context(), api.ListQuery{})).Requests[0].Task, token("open"))
		equal(t, "the call", w.permit(agent, call).Decision, api.DecisionAllow)
		equal(t, "the same call, by its grant", w.permit(agent, toolCall("Bash", input)).Decision, api.DecisionAllow)
		equal(t, "search", len(must(w.Operator().Requests(t.Context(), history.RequestFilter{All: true, Search: "the lamp"})).Requests), 1)

		check(w.Operator().Resend(t.Context(), edited))
		holds(t, "callback", string(hook.await(t, 2)[1].body), "Yp6"+madeUp)
	}
}

func (w *world) storesACredential() bool {
	return strings.Contains(must(w.Stored(w.t.Context())), madeUp)
}

func TestTextThatHoldsACredentialIsSealed(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		checkOriginals := plantCredentials(t, w, newReceiver(t))
		if w.storesACredential() {
			t.Errorf("a credential is stored in the clear:\n%s", must(w.Stored(t.Context())))
		}
		checkOriginals()
	})
}

func TestCredentialsThatEarlierFormatsStoredAreSealed(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		checkOriginals := plantCredentials(t, w, newReceiver(t))
		w.withoutBackgroundWork()
		check(w.UnsealAsInFormat2(t.Context(), "Pushed with "+token("notice")))
		equal(t, "stored in the clear before the relay runs", w.storesACredential(), true)
		w.start()
		eventually(t, "them to be sealed", func() bool { return !w.storesACredential() })
		checkOriginals()
	})
}

func TestAnEditThatIsUndoneLeavesNoOriginals(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("pair")
		id, m := w.ask(agent, api.Ask{Task: token("task"), Action: []byte(`{"amount":620}`), Editable: []string{"amount"}})
		check(w.act(ana, m, editTo(0, "580")))
		equal(t, "edited", w.check(agent, id).Edited, true)
		check(w.act(bo, m, editTo(1, "620")))
		equal(t, "edited", w.check(agent, id).Edited, false)
	})
}
