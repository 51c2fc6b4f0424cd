package relay

import (
	"maps"
	"slices"
	"strings"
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
func (a *Agent) checkRequester(d *draft, ask Ask) error {
	if d.RequestedBy = strings.TrimSpace(ask.RequestedBy); d.RequestedBy == "" {
		return nil
	}
	team := a.r.team()
	for _, person := range slices.Sorted(maps.Keys(team.People)) {
		if team.goesBy(person, d.RequestedBy) && (d.Requester == "" || person == d.RequestedBy) {
			d.Requester = person
		}
	}
	return checkText("requested_by", ask.RequestedBy, maxName)
}

// barred reports whether a person may not approve, because they asked. The agent's
// words are matched again, as they may fit several people, or one who joined later.
func (t *team) barred(rec *record, person string) bool {
	return rec.kind().takesApproval() && person != "" && (person == rec.Requester || t.goesBy(person, rec.RequestedBy))
}

// hasRequester reports whether rec is an approval that a known person asked for.
func (rec *record) hasRequester() bool { return rec.Requester != "" && rec.kind().takesApproval() }

// tooFewOthers reports whether the routes so far cannot approve without the requester.
func (t *team) tooFewOthers(rec *record) bool {
	if !rec.hasRequester() {
		return false
	}
	others := 0
	for person := range t.People {
		if t.mayAnswer(person, rec.Routes) && !t.barred(rec, person) {
			others++
		}
	}
	return others < rec.ApprovalsNeeded
}
