package relay

import (
	"context"
	"encoding/json"
	"iter"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/words"
)

const (
	auditPage = 1000
	// fullAuditPage is smaller, as each event may bring a request of a megabyte.
	fullAuditPage = 100
)

// An AuditEvent says who did what, and when. It holds nothing that an agent wrote,
// unless [AuditFilter.Full] asked for that.
type AuditEvent struct {
	At           time.Time `json:"at"`
	Event        string    `json:"event"`
	Key          string    `json:"key"`
	RequestID    string    `json:"request_id,omitempty"`
	Status       string    `json:"status,omitempty"`
	Person       string    `json:"person,omitempty"`
	Via          string    `json:"via,omitempty"`
	ActionSHA256 string    `json:"action_sha256,omitempty"`
	Rule         string    `json:"rule,omitempty"`    // the policy entry that decided
	Changes      string    `json:"changes,omitempty"` // what key.updated changed

	// The rest is the agent's text, with credentials masked.
	Task    string           `json:"task,omitempty"`
	Action  *json.RawMessage `json:"action,omitempty"` // a pointer, so that events can be compared
	Tool    string           `json:"tool,omitempty"`
	Summary string           `json:"summary,omitempty"` // one line: the command, or the input's JSON
	Session string           `json:"session,omitempty"`
	Project string           `json:"project,omitempty"`
}

// An AuditFilter narrows the audit trail. Its zero value selects all of it.
type AuditFilter struct {
	RequestID string
	Since     time.Time
	Until     time.Time // not included
	Key       string
	Person    string
	// Full adds what each request or tool call was, while retention lasts.
	Full bool
}

// Audit yields the events that filter selects, oldest first. An error is the
// last thing that it yields.
func (r *Relay) Audit(ctx context.Context, filter AuditFilter) iter.Seq2[AuditEvent, error] {
	return func(yield func(AuditEvent, error) bool) {
		for after := int64(0); ; {
			events, next, err := r.readAudit(ctx, filter, after)
			if err != nil {
				yield(AuditEvent{}, err)
				return
			}
			for _, e := range events {
				if !yield(e, nil) {
					return
				}
			}
			if after = next; next == 0 {
				return
			}
		}
	}
}

// readAudit returns the page that follows an event's id, and the id for the next
// page, or 0 if there is none.
func (r *Relay) readAudit(ctx context.Context, filter AuditFilter, after int64) (events []AuditEvent, next int64, err error) {
	size := auditPage
	if filter.Full {
		size = fullAuditPage
	}
	query := r.db.Read(ctx).Where("id > ? AND at >= ?", after, models.At(filter.Since)).
		Where(&models.AuditEvent{RequestID: words.Clean(filter.RequestID), KeyName: words.Clean(filter.Key), Person: words.Clean(filter.Person)})
	if !filter.Until.IsZero() {
		query = query.Where("at < ?", models.At(filter.Until))
	}
	var rows []models.AuditEvent
	if err := query.Order("id").Limit(size).Find(&rows).Error; err != nil {
		return nil, 0, err
	}
	for _, e := range rows {
		events = append(events, AuditEvent{
			At: e.At.UTC(), Event: e.Event, Key: e.KeyName, RequestID: e.RequestID, Status: e.Status,
			Person: e.Person, Via: e.Via, ActionSHA256: e.ActionSHA256, Rule: e.Rule, Changes: e.Changes,
		})
	}
	if len(rows) == size {
		next = rows[size-1].ID
	}
	if filter.Full {
		err = r.addDetails(ctx, rows, events)
	}
	return events, next, err
}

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
