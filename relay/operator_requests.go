package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/callback"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/text/secrets"
)

// A RequestDetail is one request whole. What the agent wrote may be hostile, and
// its credentials are masked.
type RequestDetail struct {
	RequestRow
	// Request is for drawing the card. It has no LiveViewURL.
	Request api.Request `json:"-"`

	RequestedBy  string          `json:"requested_by,omitempty"`
	Context      json.RawMessage `json:"context,omitempty"`
	Action       json.RawMessage `json:"action,omitempty"`     // as last edited
	ToolInput    json.RawMessage `json:"tool_input,omitempty"` // as last edited
	ActionSHA256 string          `json:"action_sha256,omitempty"`
	Options      []string        `json:"options,omitempty"`

	Votes    []Vote          `json:"votes"`
	Edits    []EditedValue   `json:"edits,omitempty"`
	Editors  []string        `json:"editors,omitempty"`
	Comments []api.Comment   `json:"comments,omitempty"`
	Note     string          `json:"note,omitempty"`
	Answer   string          `json:"answer,omitempty"`
	Answers  json.RawMessage `json:"answers,omitempty"`
	Receipt  string          `json:"receipt,omitempty"`

	Callbacks []Callback   `json:"callbacks"` // oldest first, as are Events
	Events    []AuditEvent `json:"events"`
}

// A Vote is an approval that counts.
type Vote struct {
	Person string    `json:"person"`
	Via    string    `json:"via,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// An EditedValue is a value of the agent's that a person has changed.
type EditedValue struct {
	Path string `json:"path"`
	Was  string `json:"was"`
	Now  string `json:"now"`
}

// A Callback says how far one event has got to the agent's receiver.
type Callback struct {
	ID      string    `json:"id"` // its webhook-id
	Event   string    `json:"event"`
	At      time.Time `json:"at"`
	State   string    `json:"state"`           // queued, sent or failed
	Error   string    `json:"error,omitempty"` // why the last try failed
	TriedAt time.Time `json:"tried_at,omitzero"`
	NextTry time.Time `json:"next_try_at,omitzero"`

	version int
}

// explainMissing rewords the refusal that is written for an agent.
func explainMissing(err error) error {
	if api.CodeOf(err) == api.NotFound {
		return api.Refuse(api.NotFound, "there is no request with that id, or it is past retention: see `handoff requests list --all`")
	}
	return err
}

// Request returns one request whole. It leaves a code unread.
func (o *Operator) Request(ctx context.Context, id string) (RequestDetail, error) {
	shared, err := o.r.current(ctx, id)
	if err != nil {
		return RequestDetail{}, explainMissing(err)
	}
	rec, db := *shared, o.r.db.Read(ctx)
	rec.LiveViewURL = nil
	if err := rec.LoadPrompts(db); err != nil {
		return RequestDetail{}, err
	}
	var m secrets.Masker
	request, err := rec.Masked(o.r.box, o.r.now(), &m)
	if err != nil {
		return RequestDetail{}, err
	}
	detail := RequestDetail{
		RequestRow: rowOf(&rec, o.r.now(), &m), Request: request, RequestedBy: request.RequestedBy,
		Context: request.Context, Action: request.Action,
		ActionSHA256: rec.ActionSHA256, Options: request.Options, Editors: rec.Editors, Comments: rec.AllComments(),
		Note: request.Note, Answer: request.Answer, Answers: request.Answers, Receipt: rec.Receipt,
	}
	if request.Tool != nil {
		detail.ToolInput = request.Tool.Input
	}
	for i := range detail.Comments {
		api.MaskTexts(&m, &detail.Comments[i].Text)
	}
	for _, value := range request.Editable {
		if value.Was != nil {
			detail.Edits = append(detail.Edits, EditedValue{value.Path, *value.Was, value.Now})
		}
	}
	for event, err := range o.r.Audit(ctx, AuditFilter{RequestID: id}) {
		if err != nil {
			return RequestDetail{}, err
		}
		detail.Events = append(detail.Events, event)
	}
	detail.Votes = votesOf(rec.Approvers, detail.Events)
	detail.Callbacks, err = loadCallbacks(o.r.box, db, id)
	return detail, err
}

// votesOf dates each approver's vote by their last, as an edit makes people vote again.
func votesOf(approvers []string, events []AuditEvent) []Vote {
	votes := make([]Vote, len(approvers))
	for i, person := range approvers {
		votes[i].Person = person
		for _, e := range events {
			if e.Person == person && (e.Event == "request.voted" || e.Event == "request.approved") {
				votes[i].Via, votes[i].At = e.Via, e.At
			}
		}
	}
	return votes
}

// loadCallbacks returns a request's callbacks, oldest first.
func loadCallbacks(box *seal.Box, db *gorm.DB, requestID string) ([]Callback, error) {
	var rows []models.Callback
	if err := db.Where("request_id = ?", requestID).Find(&rows).Error; err != nil {
		return nil, err
	}
	callbacks := make([]Callback, len(rows))
	for i, row := range rows {
		text, err := callback.BodyOf(box, row)
		if err != nil {
			return nil, err
		}
		var body callback.Body
		if err := json.Unmarshal([]byte(text), &body); err != nil {
			return nil, err
		}
		state := api.StateSent
		if row.DueAt > 0 {
			state = api.StateQueued
		} else if row.Error != "" {
			state = api.StateFailed
		}
		callbacks[i] = Callback{
			ID: row.ID, Event: body.Type, At: body.Timestamp, State: state, Error: row.Error,
			TriedAt: row.TriedAt.UTC(), version: body.Data.Version,
		}
		if row.Owner == "" {
			callbacks[i].NextTry = row.DueAt.UTC()
		}
	}
	slices.SortFunc(callbacks, func(a, b Callback) int { return cmp.Or(cmp.Compare(a.version, b.version), a.At.Compare(b.At)) })
	return callbacks, nil
}

// Cancel ends an open request, as its agent could. It returns [Conflict] if the
// request has ended in another way.
func (o *Operator) Cancel(ctx context.Context, id string) error {
	var rec *record.Record
	err := o.r.write(ctx, func(t *tx) (err error) {
		if rec, err = t.lockState(id); err != nil || !rec.Open() {
			return err
		}
		return t.transition(rec, api.StatusCancelled, byOperator())
	})
	if err == nil && !rec.Is(api.StatusCancelled) {
		return api.Refuse(api.Conflict, "the request is already %s, so nothing was cancelled", rec.Status)
	}
	return explainMissing(err)
}

// Resend queues a request's latest callback to go now, with the same id and body
// and a new day of retries. It returns [Conflict] if there is none.
func (o *Operator) Resend(ctx context.Context, id string) error {
	return explainMissing(o.r.write(ctx, func(t *tx) error {
		rec, err := t.lockState(id)
		if err != nil {
			return err
		}
		callbacks, err := loadCallbacks(t.r.box, t.DB, id)
		switch {
		case err != nil:
			return err
		case len(rec.CallbackURL) == 0:
			return api.Refuse(api.Conflict, "the request was made without a callback_url, so there is nothing to send")
		case len(callbacks) == 0 && rec.Pending():
			return api.Refuse(api.Conflict, "the request is still pending, so it has no callback yet")
		case len(callbacks) == 0:
			return api.Refuse(api.Conflict, "the request's callback ended under an earlier version of handoff, which did not keep it")
		}
		// Ending the lease keeps a try that is in progress from undoing this.
		latest := callbacks[len(callbacks)-1].ID
		err = t.ExecLater("UPDATE callbacks SET owner = '', attempts = 0, queued_at = ?, due_at = ? WHERE id = ?", t.now, t.now, latest)
		if err != nil {
			return err
		}
		t.AfterCommit(func() { t.r.callbacks.Changed(latest) })
		return t.audit(requestEvent("callback.resent", rec, byOperator()))
	}))
}
