package channeltest

import (
	"encoding/json"
	"strings"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/relay/api"
)

func mention(user string) string { return "<@" + user + ">" }

func (w *world) send(p Prompt, markup, file string) {
	w.Helper()
	w.must(w.chat.Send(w.Context(), p, markup, file, w.Ana))
}

func takesPastedCodes(w *world) {
	for text, want := range map[string]string{"\u202a٤٠٧ ٣١٩\u202c.": "407319", "`ABCD-1234`\u200e": "ABCD-1234"} {
		r, p := w.posted(api.Ask{Kind: api.KindCode, Task: "Read me the code"})
		w.fill(p, "Enter code", text, w.Ana)
		w.equal("the code", w.ends(r, api.StatusCodeReady).Code, want)
	}
}

func readsPastDecoration(w *world) {
	bot := mention(w.chat.BotID())
	r, p := w.approval()
	for _, text := range []string{"~yes~", `"yes"`, mention(w.Bo) + " yes", bot + " ok", bot + " *yes*, but"} {
		w.told(w.Ana, "not taken", func() { w.send(p, text, "") })
	}
	w.stillPending(r)
	w.send(p, bot+" *yes*", "")
	w.ends(r, api.StatusApproved)

	r, p = w.posted(api.Ask{Kind: api.KindCode, Task: "Read me the code"})
	w.send(p, "*٤٠٧٣١٩*\u200f", "")
	w.equal("the code", w.ends(r, api.StatusCodeReady).Code, "407319")

	r, p = w.posted(api.Ask{Kind: api.KindQuestion, Task: "Which region?", Options: []string{"eu", "us"}})
	w.send(p, bot+" `۲`", "")
	w.equal("the option", w.ends(r, api.StatusDone).Answer, "us")

	r, p = w.posted(api.Ask{Kind: api.KindQuestion, Task: "Which one?"})
	w.send(p, bot+" *number ٢.*", "")
	w.equal("the free answer", w.ends(r, api.StatusDone).Answer, "*number ٢.*")
}

func ignoresTalkBetweenPeople(w *world) {
	r, p := w.posted(api.Ask{Kind: api.KindQuestion, Task: "Which customer?"})
	for _, text := range []string{mention(w.Bo) + " do you know", "which one is this?", "哪个？"} {
		w.told(w.Ana, "press Answer", func() { w.send(p, text, "") })
	}
	w.stillPending(r)
	w.fill(p, "Answer", "@bo says Lyon?", w.Ana)
	w.equal("the answer", w.ends(r, api.StatusDone).Answer, "@bo says Lyon?")

	r, p = w.approval()
	w.send(p, "no: did "+mention(w.Bo)+" agree?", "")
	w.ends(r, api.StatusDenied)
}

func saysFilesAreIgnored(w *world) {
	r, p := w.posted(api.Ask{Kind: api.KindQuestion, Task: "Which layout?"})
	w.told(w.Ana, "file did not go", func() { w.send(p, "", "layout.png") })
	w.stillPending(r)
	w.told(w.Ana, "file did not go", func() { w.send(p, "like this one", "layout.png") })
	w.equal("the answer", w.ends(r, api.StatusDone).Answer, "like this one")
}

// reword has ana edit the last message that she typed.
func (w *world) reword(text string) {
	w.Helper()
	w.must(w.chat.Reword(w.Context(), text, w.Ana))
}

func takesEditedReplies(w *world) {
	r, p := w.approval()
	w.told(w.Ana, "not taken", func() { w.reply(p, "yse", w.Ana) })
	w.reword("yes")
	w.ends(r, api.StatusApproved)
	w.told(w.Ana, "edit came too late", func() { w.reword("no") })
	w.until("word to the route", func() bool { return strings.Contains(w.driver.Transcript(), "A no from ana came too late") })

	r, p = w.posted(api.Ask{Kind: api.KindQuestion, Task: "Which city?"})
	w.reply(p, "Lyno", w.Ana)
	w.ends(r, api.StatusDone)
	w.told(w.Ana, "edit came too late", func() { w.reword("Lyon") })
	w.equal("the answer", w.check(r, 0).Answer, "Lyno")
}

func reportsALateNo(w *world) {
	r, p := w.approval()
	w.press(p, "Approve", w.Bo)
	w.ends(r, api.StatusApproved)
	w.told(w.Ana, "too late to stop the agent", func() { w.reply(p, "no", w.Ana) })
	w.until("word to the route", func() bool {
		return strings.Contains(w.driver.Transcript(), "A no from ana came too late. The request was already approved by bo")
	})
	if strings.Contains(w.driver.Transcript(), "sent a notice") {
		w.Error("the relay's notice passes for the agent's")
	}
}

func followsEditedVotes(w *world) {
	r, p := w.approval()
	w.reply(p, "yes", w.Ana)
	w.says(r, p, "1 of 2")
	w.told(w.Ana, "taken back", func() { w.reword("let me check first") })
	w.press(p, "Approve", w.Bo)
	w.says(r, p, "1 of 2 (bo)")

	r, p = w.approval()
	w.reply(p, "yes", w.Ana)
	w.says(r, p, "1 of 2")
	w.reword("no: wrong branch")
	w.says(r, p, "Denied by ana")
	w.equal("the note", w.ends(r, api.StatusDenied).Note, "wrong branch")

	// A vote that a button cast does not hang on a remark.
	r, p = w.approval()
	w.press(p, "Approve", w.Ana)
	w.says(r, p, "1 of 2")
	w.told(w.Ana, "not taken", func() { w.reply(p, "lgmt", w.Ana) })
	w.told(w.Ana, "not taken", func() { w.reword("lgtm") })
	w.press(p, "Approve", w.Bo)
	w.says(r, p, "Approved by ana, bo")
}

func refusesEditedYesToAnEditedAction(w *world) {
	r, p := w.posted(api.Ask{Kind: api.KindApproval, Task: "Refund", Action: json.RawMessage(`{"amount":620}`), Editable: []string{"amount"}})
	w.told(w.Ana, "not taken", func() { w.reply(p, "yse", w.Ana) })
	w.equal("the refusal", w.sendForm(w.openForm(p, "Edit", w.Bo), bottest.FormEntries{"amount": {"9000"}}, w.Bo), "")
	w.told(w.Ana, "edited by bo", func() { w.reword("yes") })
	w.stillPending(r)
}
