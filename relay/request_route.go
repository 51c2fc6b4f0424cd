package relay

import (
	"encoding/hex"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
)

// A destination is a target with the name shown for it in results. For a link that
// is sent to no one person, that name is also used as answered_by.
type destination struct {
	Target
	name string
}

// enterRoute starts the route's escalation timer, and returns the prompts to
// store for its targets and for extra.
func (t *tx) enterRoute(rec *record, name string, extra []destination) []models.Delivery {
	route := t.team.Routes[name]
	rec.EscalateAt = 0
	if route.EscalateTo != "" {
		rec.EscalateAt = rec.timer(t.now, route.EscalateAfter)
	}
	var destinations []destination
	for _, target := range route.Targets {
		to := destination{target, target.Person}
		if to.name == "" && to.Link {
			to.name = to.Via
		} else if to.name == "" {
			to.name = name
		}
		destinations = append(destinations, to)
	}

	var prompts []models.Delivery
	for _, to := range append(destinations, extra...) {
		lane := t.r.lane(to.Via + " " + to.Address)
		// A link sent to no one person cannot be counted as a distinct approver, and
		// the requester could use it.
		uncountable := to.Link && to.Person == "" && (rec.ApprovalsNeeded > 1 || rec.hasRequester())
		alreadySent := slices.ContainsFunc(rec.prompts, func(p models.Delivery) bool {
			return p.Lane == lane && p.Recipient == to.name && p.State != stateFailed
		})
		if uncountable || alreadySent {
			continue
		}
		id := newRowID(t.now)
		prompts = append(prompts, models.Delivery{
			ID:        id,
			RequestID: rec.ID,
			Purpose:   purposePrompt,
			Route:     name,
			Via:       to.Via,
			Recipient: to.name,
			Personal:  to.Person != "",
			Link:      to.Link,
			Address:   t.r.box.Seal(to.Address, id),
			State:     stateQueued,
			Job:       t.newJob(lane),
		})
	}
	return prompts
}

// lane returns an id for a destination that does not reveal its address.
func (r *Relay) lane(destination string) string {
	return hex.EncodeToString(r.box.MAC("lane", destination)[:8])
}

// timer returns now plus after, or the time half-way to expiry if that is sooner, so
// that a reminder or an escalation is not too late to help.
func (rec *record) timer(now models.Time, after time.Duration) models.Time {
	if after == 0 {
		return 0
	}
	return now.Add(min(after, rec.ExpiresAt.Sub(now)/2))
}

// nextRoute returns the route that rec would escalate to, if any.
func (t *team) nextRoute(rec *record) (string, bool) {
	next := t.Routes[rec.Routes[len(rec.Routes)-1]].EscalateTo
	return next, next != "" && !slices.Contains(rec.Routes, next)
}

// escalationChain returns a route and all that it may escalate to.
func (t *team) escalationChain(route string) (chain []string) {
	for ; route != "" && !slices.Contains(chain, route); route = t.Routes[route].EscalateTo {
		chain = append(chain, route)
	}
	return chain
}

// escalateUntilReachable follows the chain of routes until one has somebody new to
// tell and enough people can approve, and returns the prompts for them.
func (t *tx) escalateUntilReachable(rec *record) (prompts []models.Delivery) {
	for len(prompts) == 0 || t.team.tooFewOthers(rec) {
		next, ok := t.team.nextRoute(rec)
		if !ok {
			break
		}
		rec.Routes = append(rec.Routes, next)
		for _, p := range t.enterRoute(rec, next, nil) {
			if !slices.ContainsFunc(prompts, func(q models.Delivery) bool { return q.Lane == p.Lane && q.Recipient == p.Recipient }) {
				prompts = append(prompts, p)
			}
		}
	}
	return prompts
}
