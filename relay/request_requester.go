package relay

import (
	"maps"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
)

// goesBy reports whether who is a person's name or one of their addresses, in any case.
func (t *team) goesBy(person, who string) bool {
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

// checkRequester names the person that requested_by stands for, if there is one.
func (a *Agent) checkRequester(d *draft, ask api.Ask) error {
	if d.RequestedBy = strings.TrimSpace(ask.RequestedBy); d.RequestedBy == "" {
		return nil
	}
	team := a.r.team()
	for _, person := range slices.Sorted(maps.Keys(team.People)) {
		if team.goesBy(person, d.RequestedBy) && (d.Requester == "" || person == d.RequestedBy) {
			d.Requester = person
		}
	}
	return api.CheckText("requested_by", ask.RequestedBy, api.MaxName)
}

// barred reports whether a person may not approve, because they asked. The agent's
// words are matched again, as they may fit several people, or one who joined later.
func (t *team) barred(rec *record.Record, person string) bool {
	return rec.RequestedBy != "" && rec.IsApproval() && person != "" &&
		(person == rec.Requester || t.goesBy(person, rec.RequestedBy) || overlap(t.personLanes[person], rec.RequesterIDs))
}

// rememberRequester notes the addresses of whoever is barred, so that they stay barred
// under a new name. It reports whether there was anything new to note.
func (t *team) rememberRequester(rec *record.Record) bool {
	if rec.RequestedBy == "" {
		return false
	}
	ids := slices.Clone(rec.RequesterIDs)
	for person, lanes := range t.personLanes {
		if t.barred(rec, person) {
			ids = append(ids, lanes...)
		}
	}
	known := len(rec.RequesterIDs)
	rec.RequesterIDs = slices.Compact(slices.Sorted(slices.Values(ids)))
	return len(rec.RequesterIDs) > known
}
