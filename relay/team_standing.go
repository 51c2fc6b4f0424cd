package relay

import (
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/internal/record"
)

// A delivery's address was chosen when it was stored. It is checked against today's
// config before anything is sent there, and before its link is shown or can answer.

// A standing says whether a delivery's address still belongs to its request's routes.
type standing int

const (
	onRoute standing = iota
	offRoute
	// maybeOnRoute is for a person who may be in a group that cannot be listed.
	maybeOnRoute
)

// indexLanes fills in the lanes of a team that is not yet published.
func (t *team) indexLanes(lane func(destination string) string) {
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

// standing takes an address that the agent chose for [onRoute]: see [Relay.standing].
func (t *team) standing(d models.Delivery, routes []string) standing {
	switch {
	case d.State == api.StateDropped, d.Personal && t.hasLeft(d.Recipient, routes):
		return offRoute
	case d.Personal && !t.mayAnswer(d.Recipient, routes):
		return maybeOnRoute
	case d.Personal && slices.Contains(t.personLanes[d.Recipient], d.Lane), agentSupplied(d):
		return onRoute
	case !d.Personal && slices.ContainsFunc(routes, func(route string) bool { return slices.Contains(t.sharedLanes[route], d.Lane) }):
		return onRoute
	default:
		return offRoute
	}
}

func agentSupplied(d models.Delivery) bool {
	return d.Link && !d.Personal && (d.Recipient == api.NotifyWebhook || d.Recipient == api.NotifyEmail)
}

// standing also holds an address that the agent chose to its key's list, as that is now.
func (r *Relay) standing(db *gorm.DB, team *team, rec *record.Record, d models.Delivery) (standing, error) {
	if s := team.standing(d, rec.Routes); s != onRoute || !agentSupplied(d) {
		return s, nil
	}
	var key models.Key
	if err := db.Select("name", "allow_notify").Where("name = ?", rec.KeyName).Take(&key).Error; err != nil {
		return offRoute, err
	}
	patterns, listErr := r.openAllowNotify(key.AllowNotify, key.Name)
	address, addressErr := r.box.Open(d.Address, d.ID)
	if !allowsTarget(patterns, api.Target{Via: d.Via, Address: address}) {
		return offRoute, errors.Join(listErr, addressErr)
	}
	return onRoute, nil
}

var errMaybeOnRoute = errors.New("the route's group cannot be listed, so it is not known whether they are still in it")

// closedMessage is the last redraw of a prompt whose address has left the route. It
// repeats only the task, which never changes.
func closedMessage(m api.Message) api.Message {
	r := m.Request
	return api.Message{DeliveryID: m.DeliveryID, Address: m.Address, Shared: m.Shared, Request: api.Request{
		ID: r.ID, Agent: r.Agent, Kind: r.Kind, Task: r.Task, Status: api.StatusCancelled, CancelReason: api.CancelLeft,
	}}
}

// drop gives up a leased delivery whose address has left the route. If the address is
// back by the time that this is stored, it gets a new prompt.
func (r *Relay) drop(delivery models.Delivery) outbox.Result {
	return outbox.Result{Store: r.inTransaction(func(t *tx) error {
		if delivery.Purpose != models.PurposePrompt {
			return t.endDelivery(delivery, api.StateSkipped, "")
		}
		if _, err := t.lockState(delivery.RequestID); err != nil {
			return err
		}
		err := t.ExecLater("UPDATE deliveries SET state = ?, error = '', owner = '', due_at = 0 WHERE id = ? AND owner = ?", api.StateDropped, delivery.ID, r.owner)
		if err != nil {
			return err
		}
		return t.reroute(delivery.RequestID)
	})}
}
