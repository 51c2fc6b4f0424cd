package relay

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/text/words"
)

const notUsed = "What you sent just now is different, and was not used."

// tooLate tells the loser of a race who decided. After a double tap that is the
// person themselves, who must not think that their answer was lost. Nor must
// somebody who sent another answer under the same name think that theirs was taken.
func tooLate(rec *record, in Input, by actor) error {
	verb, deciders := "answered", []string{rec.AnsweredBy}
	switch rec.status() {
	case StatusApproved:
		verb, deciders = "approved", rec.Approvers
	case StatusDenied:
		verb = "denied"
	case StatusExpired:
		return refuse(Conflict, "This request has expired, so nothing was changed.")
	case StatusCancelled:
		if rec.cancelReason() == CancelReplaced {
			return refuse(Conflict, "This request was replaced, so nothing was changed. A new one is waiting in its place.")
		}
		return refuse(Conflict, "This request was cancelled, so nothing was changed.")
	}
	own, names := slices.Contains(deciders, by.name), strings.Join(deciders, ", ")
	if (actor{name: rec.AnsweredBy, via: rec.AnsweredVia}).anonymous() {
		names = linkHolder
	}
	switch {
	case own && in.Action == ActionCode && rec.status() != StatusDenied:
		// The codes are not compared, which would let a link's holder guess the first.
		return refuse(Conflict, "A code was already sent by %s, and it stands. The one that you sent just now was not used.", names)
	case own && !rec.repeats(in, by) && by.anonymous():
		return refuse(Conflict, "This request was already %s by %s. %s", verb, names, notUsed)
	case own && !rec.repeats(in, by):
		return refuse(Conflict, "You have already %s this request, and that stands. %s", verb, notUsed)
	case own && by.anonymous():
		return refuse(Conflict, "This request was already %s by %s. If that was you, your first answer was taken, and it stands.", verb, names)
	case own:
		return refuse(Conflict, "You have already %s this request. Your first answer was taken, and it stands.", verb)
	}
	return refuse(Conflict, "This request was already %s by %s, so nothing was changed. Your answer was not used.", verb, names)
}

// repeats reports whether in says nothing but what settled the request.
func (rec *record) repeats(in Input, by actor) bool {
	text := strings.TrimSpace(words.Clean(in.Text))
	sameNote := text == "" || text == rec.Note
	switch {
	case rec.status() == StatusDenied:
		return in.Action == ActionDeny && sameNote
	case rec.status() == StatusApproved:
		return rec.approvesAsItStands(in, by)
	case !rec.accepts(in):
		return false
	case in.Action == ActionChoose:
		return rec.Options[in.Option] == rec.Answer
	case in.Action == ActionAnswer:
		again := *rec
		return again.answerQuestion(text, in.Form) == nil && again.Answer == rec.Answer && again.Answers == rec.Answers
	}
	return in.Action == ActionDone && sameNote
}

// approvesAsItStands reports whether in approves the values that the request has now,
// and asks for no grant but the one that was given.
func (rec *record) approvesAsItStands(in Input, by actor) bool {
	switch g := rec.grant; in.Action {
	case ActionApprove:
		return in.Edits == rec.Edits || in.Edits == 0 && !rec.edited()
	case ActionEdit:
		now, entered, err := rec.readEdit(in.Form, by)
		return err == nil && slices.Equal(now, entered)
	case ActionGrantSame, ActionGrantSimilar, ActionGrantTool:
		return g != nil && g.WholeTool == (in.Action == ActionGrantTool) && (g.Needs != "") == (in.Action == ActionGrantSimilar)
	default:
		return false
	}
}
