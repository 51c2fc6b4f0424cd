package team

import (
	"slices"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
)

// A delivery's address was chosen when it was stored. It is checked against today's
// config before anything is sent there, and before its link is shown or can answer.

// A Standing says whether a delivery's address still belongs to its request's routes.
type Standing int

// The standings.
const (
	OnRoute Standing = iota
	OffRoute
	// MaybeOnRoute is for a person who may be in a group that cannot be listed.
	MaybeOnRoute
)

// indexLanes fills in the lanes of a team that is not yet published.
func (t *Team) indexLanes(lane func(destination string) string) {
	t.personLanes, t.sharedLanes = map[string][]string{}, map[string][]string{}
	add := func(lanes map[string][]string, owner, via, address string) {
		if l := lane(via + " " + address); !slices.Contains(lanes[owner], l) {
			lanes[owner] = append(lanes[owner], l)
		}
	}
	for name, person := range t.People {
		for via, address := range person {
			add(t.personLanes, name, via, address)
		}
	}
	for name, route := range t.Routes {
		for _, target := range route.Targets {
			if target.Person != "" {
				add(t.personLanes, target.Person, target.Via, target.Address)
			} else {
				add(t.sharedLanes, name, target.Via, target.Address)
			}
		}
		if group := route.Group; group != nil && group.Room != "" { // it is a target only while it has members
			add(t.sharedLanes, name, group.Via, group.Room)
		}
	}
}

// Standing takes an address that the agent chose for [OnRoute]: only its key can say otherwise.
func (t *Team) Standing(d models.Delivery, routes []string) Standing {
	standing := t.standingByName(d, routes)
	if standing != OnRoute && t.renamed(d, routes) {
		return OnRoute
	}
	return standing
}

// renamed reports whether d is in a direct chat with somebody who is on the routes under
// another name. They get a prompt under that name, so one that was never posted is not
// needed. A link answers in the old name, so it ends with it.
func (t *Team) renamed(d models.Delivery, routes []string) bool {
	if !d.Personal || d.Link || d.State == api.StateDropped || d.Purpose == models.PurposePrompt && d.PostedAt == 0 {
		return false
	}
	return slices.ContainsFunc(routes, func(route string) bool {
		return slices.ContainsFunc(t.Routes[route].People, func(person string) bool { return slices.Contains(t.personLanes[person], d.Lane) })
	})
}

func (t *Team) standingByName(d models.Delivery, routes []string) Standing {
	switch {
	case d.State == api.StateDropped, d.Personal && t.HasLeft(d.Recipient, routes):
		return OffRoute
	case d.Personal && !t.MayAnswer(d.Recipient, routes):
		return MaybeOnRoute
	case d.Personal && slices.Contains(t.personLanes[d.Recipient], d.Lane), AgentSupplied(d):
		return OnRoute
	case !d.Personal && slices.ContainsFunc(routes, func(route string) bool { return slices.Contains(t.sharedLanes[route], d.Lane) }):
		return OnRoute
	default:
		return OffRoute
	}
}

// AgentSupplied reports whether the agent chose the address, with notify_webhook or notify_email.
func AgentSupplied(d models.Delivery) bool {
	return d.Link && !d.Personal && (d.Recipient == api.NotifyWebhook || d.Recipient == api.NotifyEmail)
}
