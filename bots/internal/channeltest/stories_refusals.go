package channeltest

import (
	"strings"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/relay/api"
)

func refusesAndRetakesForms(w *world) {
	r, p := w.posted(api.Ask{Kind: api.KindCode, Task: "Sign in", Site: "example.com"})
	form := w.openForm(p, "Enter code", w.Ana)
	if len(form.Fields) != 1 || form.Fields[0].Optional || form.Fields[0].Multiple {
		w.Fatalf("the form has the fields %+v, want one required line", form.Fields)
	}
	if refusal := w.sendForm(form, bottest.FormEntries{"One-time code": {"Summer2024!"}}, w.Ana); refusal == "" || strings.Contains(refusal, "Summer") {
		w.Errorf("a password got the refusal %q", refusal)
	}
	w.stillPending(r)
	w.equal("the refusal of a code", w.sendForm(form, bottest.FormEntries{"One-time code": {"482139"}}, w.Ana), "")
	w.equal("the code", w.ends(r, api.StatusCodeReady).Code, "482139")
}
