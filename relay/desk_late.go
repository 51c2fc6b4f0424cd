package relay

import (
	"slices"
	"strings"
)

// tooLate tells the loser of a race who decided. After a double tap that is the
// person themselves, who must not think that their answer was lost.
func tooLate(rec *record, by actor) error {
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
	case own && by.anonymous():
		return refuse(Conflict, "This request was already %s by %s. If that was you, your first answer was taken, and it stands.", verb, names)
	case own:
		return refuse(Conflict, "You have already %s this request. Your first answer was taken, and it stands.", verb)
	}
	return refuse(Conflict, "This request was already %s by %s, so nothing was changed.", verb, names)
}
