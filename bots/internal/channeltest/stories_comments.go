package channeltest

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

func passesCommentsOn(w *world) {
	r, p := w.posted(api.Ask{Kind: api.KindApproval, Task: "Refund 620", Discuss: true})
	w.must(w.chat.Type(w.Context(), p, "yes, but why 620?", w.Ana))
	result := w.check(r, Timeout)
	if result.Status != api.StatusPending || len(result.Comments) != 1 || result.Comments[0].Text != "yes, but why 620?" {
		w.Fatalf("the request is %s with comments %+v", result.Status, result.Comments)
	}
	w.until("word that it was a comment", func() bool {
		return slices.ContainsFunc(w.chat.Notes(w.Ana), func(note string) bool { return strings.Contains(note, "as a comment") })
	})
	w.must(w.chat.Type(w.Context(), p, "yes", w.Ana))
	w.ends(r, api.StatusApproved)
}
