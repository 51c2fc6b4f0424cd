package channeltest

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/relay/api"
)

func editsAndApproves(w *world) {
	secret := "ghp_" + strings.Repeat("Zq7", 12)
	action := `{"amount":620,"body":"\nDear Bo,\r\nuse ` + secret + " \u202e" + `\n","cc":"cy"}`
	r, p := w.posted(api.Ask{Kind: api.KindApproval, Task: "Refund", Action: json.RawMessage(action), Editable: []string{"amount", "body", "cc"}})
	form := w.openForm(p, "Edit", w.Ana)
	if len(form.Fields) != 3 || form.Fields[0].Value != "620" || !strings.Contains(form.Fields[1].Value, "‹U+202E›") {
		w.Fatalf("the form has the fields %+v", form.Fields)
	}
	if refusal := w.sendForm(form, bottest.FormEntries{"body": {form.Fields[1].Value + "Thanks"}}, w.Ana); !strings.Contains(refusal, "still holds") {
		w.Errorf("a changed value with a mark in it got the refusal %q", refusal)
	}
	w.stillPending(r)
	w.equal("the refusal", w.sendForm(form, bottest.FormEntries{"amount": {"580"}, "cc": {""}}, w.Ana), "")
	w.equal("the action", string(w.ends(r, api.StatusApproved).Action), strings.NewReplacer("620", "580", `"cy"`, `""`).Replace(action))
	if _, redraws := w.channel.(api.Editor); redraws {
		if text := w.redrawn(r, p, "Edited by ana").Text; strings.Index(text, "amount: 580") > strings.Index(text, "Dear Bo") {
			w.Errorf("the changed value does not come first:\n%s", text)
		}
		w.neverShown(secret)
	}
}

func sendsEditedTextAgain(w *world) {
	action := `{"a":"` + strings.Repeat("x ", 3500) + `","z":"before"}`
	r, p := w.posted(api.Ask{Kind: api.KindApproval, Task: "Send", Action: json.RawMessage(action), Editable: []string{"z"}})
	w.until("the whole text", func() bool { return strings.Contains(w.driver.Transcript(), "before") })
	// The two values share the prompt with the rest, so only the whole text has this one's end.
	w.equal("the refusal", w.sendForm(w.openForm(p, "Edit", w.Ana), bottest.FormEntries{"z": {strings.Repeat("y ", 1490) + "endofedit"}}, w.Ana), "")
	w.ends(r, api.StatusApproved)
	w.until("the edited text", func() bool { return strings.Contains(w.driver.Transcript(), "endofedit") })
}

func refusesOutdatedApprovals(w *world) {
	r, old := w.posted(api.Ask{Kind: api.KindApproval, Task: "Refund", Action: json.RawMessage(`{"amount":620}`), Editable: []string{"amount"}})
	oldForm := w.openForm(old, "Edit", w.Bo)
	w.equal("the refusal", w.sendForm(w.openForm(old, "Edit", w.Ana), bottest.FormEntries{"amount": {"9000"}}, w.Ana), "")
	p := w.promptWhere(r, "the edit", func(p Prompt) bool { return strings.Contains(p.Text, "amount: 9000") })

	w.told(w.Bo, "edited by ana", func() { w.press(old, "Approve", w.Bo) })
	w.told(w.Bo, "has been edited", func() { w.press(old, "Edit", w.Bo) })
	w.told(w.Ana, "edited by ana", func() { w.reply(p, "yes", w.Ana) })
	if refusal := w.sendForm(oldForm, nil, w.Bo); !strings.Contains(refusal, "edited by ana") {
		w.Errorf("the older form got the refusal %q", refusal)
	}
	w.stillPending(r)

	if slices.Contains(p.Buttons, "Approve") {
		w.press(p, "Approve", w.Bo)
	} else { // It is ana's own prompt, and she has voted.
		w.equal("the refusal", w.sendForm(w.openForm(p, "Edit", w.Bo), nil, w.Bo), "")
	}
	w.equal("the action", string(w.ends(r, api.StatusApproved).Action), `{"amount":9000}`)
}
