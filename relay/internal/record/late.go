package record

import (
	"cmp"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text/words"
)

const notUsed = "What you sent just now is different, and was not used."

// TooLate tells the loser of a race who decided. After a double tap that is the
// person themselves, who must not think that their answer was lost. Nor must
// somebody who sent another answer under the same name think that theirs was taken.
func TooLate(rec *Record, in api.Input, by api.Actor) error {
	verb, deciders := "answered", []string{rec.AnsweredBy}
	switch api.Status(rec.Status) {
	case api.StatusApproved:
		verb, deciders = "approved", rec.Approvers
	case api.StatusDenied:
		verb = "denied"
	case api.StatusExpired:
		return api.Refuse(api.Conflict, "This request has expired, so nothing was changed.")
	case api.StatusCancelled:
		if rec.WasCancelled(api.CancelReplaced) {
			return api.Refuse(api.Conflict, "This request was replaced, so nothing was changed. A new one is waiting in its place.")
		}
		return api.Refuse(api.Conflict, "This request was cancelled, so nothing was changed.")
	}
	own, names := slices.Contains(deciders, by.Name), strings.Join(deciders, ", ")
	if (api.Actor{Name: rec.AnsweredBy, Via: rec.AnsweredVia}).Anonymous() {
		names = api.LinkHolder
	}
	switch {
	case own && in.Action == api.ActionCode && !rec.Is(api.StatusDenied):
		// The codes are not compared, which would let a link's holder guess the first.
		return api.Refuse(api.Conflict, "A code was already sent by %s, and it stands. The one that you sent just now was not used.", names)
	case own && !rec.repeats(in, by) && by.Anonymous():
		return api.Refuse(api.Conflict, "This request was already %s by %s. %s", verb, names, notUsed)
	case own && !rec.repeats(in, by):
		return api.Refuse(api.Conflict, "You have already %s this request, and that stands. %s", verb, notUsed)
	case own && by.Anonymous():
		return api.Refuse(api.Conflict, "This request was already %s by %s. If that was you, your first answer was taken, and it stands.", verb, names)
	case own:
		return api.Refuse(api.Conflict, "You have already %s this request. Your first answer was taken, and it stands.", verb)
	}
	return api.Refuse(api.Conflict, "This request was already %s by %s, so nothing was changed. Your answer was not used.", verb, names)
}

// repeats reports whether in says nothing but what settled the request.
func (rec *Record) repeats(in api.Input, by api.Actor) bool {
	text := strings.TrimSpace(words.Clean(in.Text))
	sameNote := text == "" || text == rec.Note
	switch {
	case rec.Is(api.StatusDenied):
		return in.Action == api.ActionDeny && sameNote
	case rec.Is(api.StatusApproved):
		return rec.approvesAsItStands(in, by)
	case !rec.Accepts(in):
		return false
	case in.Action == api.ActionChoose:
		return rec.Options[in.Option] == rec.Answer
	case in.Action == api.ActionAnswer:
		again := *rec
		return again.AnswerQuestion(text, in.Form) == nil && again.Answer == rec.Answer && again.Answers == rec.Answers
	}
	return in.Action == api.ActionDone && sameNote
}

// approvesAsItStands reports whether in approves the values that the request has now,
// and asks for no grant but the one that was given.
func (rec *Record) approvesAsItStands(in api.Input, by api.Actor) bool {
	switch g := rec.Grant; in.Action {
	case api.ActionApprove:
		return in.Edits == rec.Edits || in.Edits == 0 && !rec.Edited()
	case api.ActionEdit:
		now, entered, err := rec.ReadEdit(in.Form, by)
		return err == nil && slices.Equal(now, entered)
	case api.ActionGrantSame, api.ActionGrantSimilar, api.ActionGrantTool:
		return g != nil && g.WholeTool == (in.Action == api.ActionGrantTool) && (g.Needs != "") == (in.Action == api.ActionGrantSimilar)
	default:
		return false
	}
}

// ErrOutdated refuses an approval of something other than what would be done.
// An editor who sent their form twice must not think that their vote was lost.
func ErrOutdated(rec *Record, in api.Input, by api.Actor) error {
	editors := cmp.Or(strings.Join(rec.Editors, ", "), "somebody")
	switch voted := slices.Contains(rec.Approvers, by.Name); {
	case voted && rec.approvesAsItStands(in, by):
		return api.Refuse(api.Conflict, "You have already approved this, as edited by %s. That answer was taken, and it stands.", editors)
	case voted:
		return api.Refuse(api.Conflict, "You have already approved this, as edited by %s, and that stands. %s", editors, notUsed)
	}
	return api.Refuse(api.Conflict, "This request was edited by %s, so your approval was not counted. Read it as it stands, and use its Approve button.", editors)
}
