package relay

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
)

// A destination is a target with the name shown for it in results. For a link that
// is sent to no one person, that name is also used as answered_by.
type destination struct {
	api.Target
	name string
}

// enterRoute starts the route's escalation timer, and returns the prompts to
// store for its targets and for extra.
func (t *tx) enterRoute(rec *record.Record, name string, extra []destination) []models.Delivery {
	route := t.team.Routes[name]
	rec.EscalateAt = 0
	if route.EscalateTo != "" {
		rec.EscalateAt = rec.Timer(t.now, route.EscalateAfter)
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
		uncountable := to.Link && to.Person == "" && (rec.ApprovalsNeeded > 1 || rec.HasRequester())
		alreadySent := slices.ContainsFunc(rec.Prompts, func(p models.Delivery) bool {
			return p.Lane == lane && p.Recipient == to.name && p.State != api.StateFailed && p.State != api.StateDropped
		})
		if uncountable || alreadySent {
			continue
		}
		id := t.newRowID()
		prompts = append(prompts, models.Delivery{
			ID:        id,
			RequestID: rec.ID,
			Purpose:   models.PurposePrompt,
			Route:     name,
			Via:       to.Via,
			Recipient: to.name,
			Personal:  to.Person != "",
			Link:      to.Link,
			Address:   t.r.box.Seal(to.Address, id),
			State:     api.StateQueued,
			Job:       t.newJob(lane),
		})
	}
	return prompts
}

// lane returns an id for a destination that does not reveal its address.
func (r *Relay) lane(destination string) string {
	return hex.EncodeToString(r.box.MAC("lane", destination)[:8])
}

// escalateUntilReachable follows the chain of routes for as long as rec is unreachable,
// and notes if it still is at the end. It adds the new prompts to rec, for the caller to store.
func (t *tx) escalateUntilReachable(rec *record.Record) {
	for {
		rec.Unreachable = t.team.Unreachable(rec)
		if !rec.Unreachable || !t.enterNextRoute(rec) {
			return
		}
	}
}

// enterNextRoute adds the route that rec escalates to, and its prompts, if there is one.
func (t *tx) enterNextRoute(rec *record.Record) bool {
	if len(rec.Routes) == 0 {
		return false
	}
	next := t.team.Routes[rec.Routes[len(rec.Routes)-1]].EscalateTo
	if next == "" || slices.Contains(rec.Routes, next) {
		return false
	}
	rec.Routes = append(rec.Routes, next)
	rec.Prompts = append(rec.Prompts, t.enterRoute(rec, next, nil)...)
	return true
}

// publishReach stores, audits and publishes how rec's routes and prompts have grown
// since it was as in before.
func (t *tx) publishReach(rec, before *record.Record) error {
	var events []models.AuditEvent
	if len(rec.Routes) > len(before.Routes) {
		events = append(events, requestEvent("request.escalated", rec, api.Actor{}))
	}
	if rec.Unreachable && !before.Unreachable {
		events = append(events, requestEvent("request.unreachable", rec, api.Actor{}))
	}
	if err := cmp.Or(store.Create(t.Tx, rec.Prompts[len(before.Prompts):]), t.audit(events...)); err != nil {
		return err
	}
	return t.publish(rec)
}
