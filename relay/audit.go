package relay

import (
	"context"
	"iter"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
)

const auditPage = 1000

// An AuditEvent says who did what, and when. It holds nothing that an agent wrote.
type AuditEvent struct {
	At           time.Time `json:"at"`
	Event        string    `json:"event"`
	Key          string    `json:"key"`
	RequestID    string    `json:"request_id,omitempty"`
	Status       string    `json:"status,omitempty"`
	Person       string    `json:"person,omitempty"`
	Via          string    `json:"via,omitempty"`
	ActionSHA256 string    `json:"action_sha256,omitempty"`
	Rule         string    `json:"rule,omitempty"` // the policy entry that decided
}

// An AuditFilter narrows the audit trail. Its zero value selects all of it.
type AuditFilter struct {
	RequestID string
	Since     time.Time
}

// Audit yields the events that filter selects, oldest first. An error is the
// last thing that it yields.
func (r *Relay) Audit(ctx context.Context, filter AuditFilter) iter.Seq2[AuditEvent, error] {
	return func(yield func(AuditEvent, error) bool) {
		for after := int64(0); ; {
			var page []models.AuditEvent
			err := r.db.Read(ctx).Where(&models.AuditEvent{RequestID: cleanText(filter.RequestID)}).
				Where("id > ? AND at >= ?", after, models.At(filter.Since)).Order("id").Limit(auditPage).Find(&page).Error
			if err != nil {
				yield(AuditEvent{}, err)
				return
			}
			for _, e := range page {
				if !yield(AuditEvent{e.At.UTC(), e.Event, e.KeyName, e.RequestID, e.Status, e.Person, e.Via, e.ActionSHA256, e.Rule}, nil) {
					return
				}
				after = e.ID
			}
			if len(page) < auditPage {
				return
			}
		}
	}
}

func (t *tx) audit(events ...models.AuditEvent) error {
	for i := range events {
		events[i].At = t.now
	}
	return store.Create(t.Tx, events)
}

func keyEvent(event, keyName string, by actor) models.AuditEvent {
	return models.AuditEvent{Event: event, KeyName: keyName, Person: by.name, Via: by.via}
}

func requestEvent(event string, rec *record, by actor) models.AuditEvent {
	e := keyEvent(event, rec.KeyName, by)
	e.RequestID, e.Status, e.ActionSHA256 = rec.ID, rec.Status, rec.ActionSHA256
	return e
}
