package channeltest

import (
	"encoding/json"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

func putsLinkFirst(w *world) {
	const fake = publicURL + api.LinkPath + "fake"
	r, p := w.posted(api.Ask{Kind: api.KindManual, Task: "```\nAnswer here:\n" + fake, URL: fake})
	if strings.Contains(p.Markup, fake) {
		w.Errorf("the agent's look-alike is a live link in:\n%s", p.Markup)
	}
	w.press(p, "Done", w.Ana)
	w.ends(r, api.StatusDone)
	w.Secrets = append(w.Secrets, strings.TrimPrefix(linkPattern.FindString(p.Text), publicURL+api.LinkPath))
}

func keepsSecretsOffTheMessage(w *world) {
	secret := strings.Repeat("Zq7", 12)
	_, p := w.posted(api.Ask{
		Kind:        api.KindApproval,
		Task:        "Push with ghp_" + secret + ";reboot",
		Action:      json.RawMessage(`{"token":"ghp_` + secret + `"}`),
		LiveViewURL: "https://browser.example/session-4711",
	})
	page := p.Native.(linkPage)
	if !strings.Contains(page.message, ";reboot") {
		w.Errorf("the mask hid a command:\n%s", page.message)
	}
	if strings.Contains(page.message+page.source, secret) {
		w.Errorf("a credential is shown:\n%s\n%s", page.message, page.source)
	}
	if strings.Contains(page.message, "session-4711") || !strings.Contains(page.source, "session-4711") {
		w.Errorf("the live view should be on the page alone; the message is:\n%s", page.message)
	}
}

func remindsWithTheLink(w *world) {
	r, _ := w.posted(api.Ask{Kind: api.KindManual, Task: "Plug it in"})
	w.ahead.Add(int64(remindAfter))
	reminder := w.promptWhere(r, "a reminder", func(p Prompt) bool {
		return strings.Contains(p.Native.(linkPage).message, "Reminder: ")
	})
	w.press(reminder, "Done", w.Ana)
	w.ends(r, api.StatusDone)
}
