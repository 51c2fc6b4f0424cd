package channeltest

import "github.com/handoff/handoff/relay"

func mention(user string) string { return "<@" + user + ">" }

func (w *world) send(p Prompt, markup, file string) {
	w.Helper()
	w.must(w.chat.Send(w.Context(), p, markup, file, w.Ana))
}

func takesPastedCodes(w *world) {
	for text, want := range map[string]string{"\u202a٤٠٧ ٣١٩\u202c.": "407319", "`ABCD-1234`\u200e": "ABCD-1234"} {
		r, p := w.posted(relay.Ask{Kind: relay.KindCode, Task: "Read me the code"})
		w.fill(p, "Enter code", text, w.Ana)
		w.equal("the code", w.ends(r, relay.StatusCodeReady).Code, want)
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
	w.ends(r, relay.StatusApproved)

	r, p = w.posted(relay.Ask{Kind: relay.KindCode, Task: "Read me the code"})
	w.send(p, "*٤٠٧٣١٩*\u200f", "")
	w.equal("the code", w.ends(r, relay.StatusCodeReady).Code, "407319")

	r, p = w.posted(relay.Ask{Kind: relay.KindQuestion, Task: "Which region?", Options: []string{"eu", "us"}})
	w.send(p, bot+" `۲`", "")
	w.equal("the option", w.ends(r, relay.StatusDone).Answer, "us")

	r, p = w.posted(relay.Ask{Kind: relay.KindQuestion, Task: "Which one?"})
	w.send(p, bot+" *number ٢.*", "")
	w.equal("the free answer", w.ends(r, relay.StatusDone).Answer, "*number ٢.*")
}

func ignoresTalkBetweenPeople(w *world) {
	r, p := w.posted(relay.Ask{Kind: relay.KindQuestion, Task: "Which customer?"})
	for _, text := range []string{mention(w.Bo) + " do you know", "which one is this?", "哪个？"} {
		w.told(w.Ana, "press Answer", func() { w.send(p, text, "") })
	}
	w.stillPending(r)
	w.fill(p, "Answer", "@bo says Lyon?", w.Ana)
	w.equal("the answer", w.ends(r, relay.StatusDone).Answer, "@bo says Lyon?")

	r, p = w.approval()
	w.send(p, "no: did "+mention(w.Bo)+" agree?", "")
	w.ends(r, relay.StatusDenied)
}

func saysFilesAreIgnored(w *world) {
	r, p := w.posted(relay.Ask{Kind: relay.KindQuestion, Task: "Which layout?"})
	w.told(w.Ana, "file did not go", func() { w.send(p, "", "layout.png") })
	w.stillPending(r)
	w.told(w.Ana, "file did not go", func() { w.send(p, "like this one", "layout.png") })
	w.equal("the answer", w.ends(r, relay.StatusDone).Answer, "like this one")
}
