package team

import (
	"maps"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/record"
)

// GoesBy reports whether who is a person's name or one of their addresses, in any case.
func (t *Team) GoesBy(person, who string) bool {
	if who == "" {
		return false
	}
	for via, address := range t.People[person] {
		if strings.EqualFold(address, who) || strings.EqualFold(via+":"+address, who) {
			return true
		}
	}
	return strings.EqualFold(person, who)
}

// WhoGoesBy returns the person that a name or an address stands for, or "". Of several,
// it is the one with exactly that name, or else the first.
func (t *Team) WhoGoesBy(who string) (found string) {
	for _, person := range slices.Sorted(maps.Keys(t.People)) {
		if t.GoesBy(person, who) && (found == "" || person == who) {
			found = person
		}
	}
	return found
}

// Barred reports whether a person may not approve, because they asked. The agent's
// words are matched again, as they may fit several people, or one who joined later.
func (t *Team) Barred(rec *record.Record, person string) bool {
	return rec.RequestedBy != "" && rec.IsApproval() && person != "" &&
		(person == rec.Requester || t.GoesBy(person, rec.RequestedBy) || overlap(t.personLanes[person], rec.RequesterIDs))
}

// RememberRequester notes the addresses of whoever is barred, so that they stay barred
// under a new name. It reports whether there was anything new to note.
func (t *Team) RememberRequester(rec *record.Record) bool {
	if rec.RequestedBy == "" {
		return false
	}
	ids := slices.Clone(rec.RequesterIDs)
	for person, lanes := range t.personLanes {
		if t.Barred(rec, person) {
			ids = append(ids, lanes...)
		}
	}
	known := len(rec.RequesterIDs)
	rec.RequesterIDs = slices.Compact(slices.Sorted(slices.Values(ids)))
	return len(rec.RequesterIDs) > known
}
