package relay

import (
	"errors"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/outbox"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/team"
)

// standing also holds an address that the agent chose to its key's list, as that is now.
func (r *Relay) standing(db *gorm.DB, t *team.Team, rec *record.Record, d models.Delivery) (team.Standing, error) {
	if s := t.Standing(d, rec.Routes); s != team.OnRoute || !team.AgentSupplied(d) {
		return s, nil
	}
	var key models.Key
	if err := db.Select("name", "allow_notify").Where("name = ?", rec.KeyName).Take(&key).Error; err != nil {
		return team.OffRoute, err
	}
	patterns, listErr := r.openAllowNotify(key.AllowNotify, key.Name)
	address, addressErr := r.box.Open(d.Address, d.ID)
	if !allowsTarget(patterns, api.Target{Via: d.Via, Address: address}) {
		return team.OffRoute, errors.Join(listErr, addressErr)
	}
	return team.OnRoute, nil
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
