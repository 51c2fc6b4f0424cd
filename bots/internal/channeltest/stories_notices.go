package channeltest

import (
	"fmt"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

// notify sends a notice, and waits for its last word to be shown.
func (w *world) notify(requestID, text string) {
	w.Helper()
	w.asked++
	mark := fmt.Sprintf("notice%03d", w.asked)
	_, err := w.agent.Notify(w.Context(), api.Notice{RequestID: requestID, Text: text + " " + mark})
	w.must(err)
	w.until(mark, func() bool { return strings.Contains(w.driver.Transcript(), mark) })
}

func showsNoticesInert(w *world) {
	const token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	w.notify("", "``` <!channel> <@U0EVIL> [bank](https://evil.example) <script> **bold** \u202eexe with "+token)
	w.neverShown(token)
	w.neverShown("\u202e")
	w.neverShown(api.LinkPath)
	var shown []Prompt
	if links, ok := w.driver.(*linkDriver); ok {
		shown = links.Received()
	} else {
		shown = w.driver.Prompts("notice001")
	}
	if len(shown) != 1 {
		w.Fatalf("%d messages were sent, want 1", len(shown))
	}
	p := shown[0]
	if hostileMarkup.MatchString(p.Markup) || len(p.Buttons) > 0 || !strings.Contains(p.Text, agentName+" sent a notice") {
		w.Errorf("the notice is live, or does not name its sender: %+v", p)
	}
}

func showsNoticesWhole(w *world) {
	r, _ := w.posted(api.Ask{Kind: api.KindApproval, Task: "Refund"})
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "w%03dx &<😀\u200b ", i)
	}
	w.notify(r.id, text.String())
	transcript := w.driver.Transcript()
	for i := range 300 {
		if word := fmt.Sprintf("w%03dx", i); !strings.Contains(transcript, word) {
			w.Fatalf("%s was not shown", word)
		}
	}
	w.stillPending(r)
}

func saysWhatAReplyToANoticeDoes(w *world) {
	const warning = "a reply here answers that request"
	r, p := w.approval()
	w.notify(r.id, "Shipping was 40.")
	warnings := strings.Count(w.driver.Transcript(), warning)
	w.reply(p, "yes", w.Ana)
	w.ends(r, api.StatusApproved)
	w.notify(r.id, "Refunded.")
	if after := strings.Count(w.driver.Transcript(), warning); warnings == 0 || after != warnings {
		w.Errorf("the warning was shown %d times while the request was open, and %d in all", warnings, after)
	}
}
