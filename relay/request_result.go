package relay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/text/words"
)

// A Result is a request as its agent sees it. It never holds a link.
type Result struct {
	RequestID string    `json:"request_id,omitempty" jsonschema:"Pass this to check_request or cancel_request."`
	HandoffID string    `json:"handoff_id,omitempty" jsonschema:"For a handoff, the same as request_id."`
	Status    Status    `json:"status" jsonschema:"Only approved is consent."`
	Next      string    `json:"next" jsonschema:"What to do now."`
	Kind      Kind      `json:"kind,omitempty" jsonschema:"What was asked for."`
	ExpiresAt time.Time `json:"expires_at,omitzero" jsonschema:"The request's deadline or, once a code is in, the code's."`
	Version   int       `json:"version,omitempty" jsonschema:"Grows with each change to the request. A delivery's progress is none."`

	Deliveries  []Delivery `json:"deliveries,omitzero" jsonschema:"The prompts sent for this request."`
	Unreachable bool       `json:"unreachable,omitempty" jsonschema:"True if too few people can answer: their deliveries have failed for good, they have left the route, or requested_by names them."`

	AnsweredBy  string    `json:"answered_by,omitempty" jsonschema:"A person's name, or the source of a link that is nobody's own."`
	AnsweredVia string    `json:"answered_via,omitempty" jsonschema:"The chat platform, or link."`
	AnsweredAt  time.Time `json:"answered_at,omitzero" jsonschema:"When they answered."`
	Note        string    `json:"note,omitempty" jsonschema:"What the person added."`
	Answer      string    `json:"answer,omitempty" jsonschema:"The answer to a question."`

	Answers json.RawMessage `json:"answers,omitempty" jsonschema:"The answers to a form, by field name: text, a number, or a list for choices. A blank optional field is left out."`

	Code           string    `json:"code,omitempty" jsonschema:"The one-time code. It is in one result only."`
	CodeAgeSeconds *int      `json:"code_age_seconds,omitempty" jsonschema:"How long ago the code was entered."`
	CodeReadAt     time.Time `json:"code_read_at,omitzero" jsonschema:"When the code was handed over."`

	Approvals       []string `json:"approvals,omitzero" jsonschema:"Who has approved so far."`
	ApprovalsNeeded int      `json:"approvals_needed,omitempty" jsonschema:"How many people must approve."`
	Receipt         string   `json:"receipt,omitempty" jsonschema:"Signed proof of the approval, as a JWT."`

	Action json.RawMessage `json:"action,omitempty" jsonschema:"After an edit: the action, or a tool call's input, to use in place of yours."`
	Edited bool            `json:"edited,omitempty" jsonschema:"True if a person changed the action."`

	Comments []Comment `json:"comments,omitempty" jsonschema:"With discuss: all that people have typed that is no answer, oldest first."`

	Metadata json.RawMessage `json:"metadata,omitempty" jsonschema:"What you sent as metadata."`

	CallbackSecret string `json:"callback_secret,omitempty" jsonschema:"Signs the callback of a keyless handoff. It is in the first result only."`
}

// A Delivery says how far one prompt has got.
type Delivery struct {
	Via   string `json:"via" jsonschema:"The channel."`
	To    string `json:"to" jsonschema:"The name of a person, a route or a link's source."`
	State string `json:"state" jsonschema:"queued, sent, failed, or skipped if the request was settled, or they left the route, first."`
	Error string `json:"error,omitempty" jsonschema:"Why the last try failed."`
}

func (rec *record) result(now models.Time) Result {
	result := Result{
		RequestID:   rec.ID,
		Status:      rec.status(),
		Next:        rec.next(now),
		Kind:        rec.kind(),
		ExpiresAt:   rec.ExpiresAt.UTC(),
		Version:     rec.Version,
		Deliveries:  make([]Delivery, 0, len(rec.prompts)),
		Unreachable: rec.Unreachable,
		AnsweredBy:  rec.AnsweredBy,
		AnsweredVia: rec.AnsweredVia,
		AnsweredAt:  rec.AnsweredAt.UTC(),
		Note:        rec.Note,
		Answer:      rec.Answer,
		Answers:     rawJSON(rec.Answers),
		CodeReadAt:  rec.CodeReadAt.UTC(),
		Comments:    rec.comments(),
		Receipt:     rec.Receipt,
		Metadata:    rawJSON(rec.Metadata),
	}
	if rec.edited() {
		result.Action, result.Edited = rawJSON(string(rec.document())), true
	}
	if rec.Inbox != "" {
		result.HandoffID = rec.ID
	}
	if rec.kind().takesApproval() {
		result.Approvals = append([]string{}, rec.Approvers...)
		result.ApprovalsNeeded = rec.ApprovalsNeeded
	}
	for _, prompt := range rec.prompts {
		state := prompt.State
		switch {
		case state == stateDropped && prompt.PostedAt != 0:
			state = stateSent
		case state == stateDropped:
			state = stateSkipped
		case state == stateQueued && (prompt.Owner == "" || prompt.DueAt <= now) && !rec.pending():
			state = stateSkipped // as its worker will find when it falls due
		}
		result.Deliveries = append(result.Deliveries, Delivery{Via: prompt.Via, To: prompt.Recipient, State: state, Error: prompt.Error})
	}
	slices.SortFunc(result.Deliveries, func(a, b Delivery) int {
		return cmp.Or(cmp.Compare(a.Via, b.Via), cmp.Compare(a.To, b.To))
	})
	return result
}

// next is one sentence for a model. Models give up polling unless each result
// says what to call and how long is left.
func (rec *record) next(now models.Time) string {
	switch status := rec.status(); {
	case status == StatusPending && rec.Unreachable && rec.hasRequester():
		return "Too few people other than requested_by could be asked, so do not go ahead: call cancel_request, and tell your user that the relay's operator must add approvers to this key's route or fix it (see deliveries)."
	case status == StatusPending && rec.Unreachable && rec.ApprovalsNeeded > 1:
		return fmt.Sprintf("It needs %d approvals, and too few people could be asked, so do not go ahead: call cancel_request, and tell your user that the relay's operator must add approvers to this key's route or fix it (see deliveries).", rec.ApprovalsNeeded)
	case status == StatusPending && rec.Unreachable:
		return "Nobody could be told of this request, so do not go ahead: call cancel_request, and tell your user that the relay's operator must fix this key's route (see deliveries)."
	case rec.hasNewComments():
		return fmt.Sprintf("A person has commented but not decided, so do not go ahead: read comments, reply with notify_human and this request_id, then call check_request with wait_seconds %d (%s left).",
			int(maxWait.Seconds()), words.Duration(rec.ExpiresAt.Sub(now)))
	case status == StatusPending:
		return fmt.Sprintf("No decision yet, so do not go ahead: call check_request with this request_id and wait_seconds %d, and repeat until the status changes (%s left).",
			int(maxWait.Seconds()), words.Duration(rec.ExpiresAt.Sub(now)))
	case status == StatusCodeReady:
		return "A code is waiting: call check_request with this request_id to read it, which works once."
	case status == StatusApproved && rec.edited():
		return "Approved only as edited: go ahead with the action in this result, and not with the one that you sent."
	case rec.Answers != "":
		return "The person filled in the form: carry on, using answers."
	case status == StatusApproved, status == StatusDone:
		return rec.kind().rules().nextIfAnswered
	case status == StatusDenied:
		return rec.kind().rules().nextIfDenied
	case status == StatusExpired && rec.AnsweredBy != "":
		return "The code expired unread and there is no consent to go on without it: " + nextAskAgain + "."
	case status == StatusExpired:
		return "It expired unanswered, so there is no consent: do not go ahead, and if you still need it, " + nextAskAgain + "."
	case rec.cancelReason() == CancelAbandoned:
		return "It was withdrawn because no call had checked on it for a minute, so there is no consent: if you still need it, repeat the call that made it."
	default:
		return "It was cancelled, so there is no consent: do not go ahead."
	}
}
