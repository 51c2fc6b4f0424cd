package relay

import (
	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
)

func (t *tx) audit(events ...models.AuditEvent) error {
	for i := range events {
		events[i].At = t.now
	}
	return store.Create(t.Tx, events)
}

func keyEvent(event, keyName string, by api.Actor) models.AuditEvent {
	return models.AuditEvent{Event: event, KeyName: keyName, Person: by.Name, Via: by.Via}
}

func requestEvent(event string, rec *record.Record, by api.Actor) models.AuditEvent {
	e := keyEvent(event, rec.KeyName, by)
	e.RequestID, e.Status, e.ActionSHA256 = rec.ID, rec.Status, rec.ActionSHA256
	return e
}
