package relay

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"
	"gorm.io/gorm/schema"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/store"
)

// A record is a request with the rows that belong to it. Once its transaction
// has committed it is shared, and nobody may change it.
type record struct {
	models.Request
	prompts      []models.Delivery // loaded only where a Result is needed
	grant        *models.Grant
	keyStoppedAt models.Time
	// stateOnly means that it lacks its content: the task, context, action and
	// tool input. Those can be large, and only showing it to a person needs them.
	// An edited action or input is kept, as it is part of the result.
	stateOnly bool
	// actedOn is the delivery on which a person has just acted. It is redrawn first.
	actedOn string
}

// withoutContent returns a copy that is small enough to keep during a wait.
func (rec *record) withoutContent() *record {
	state := *rec
	state.Task, state.Context, state.Action, state.ToolInput, state.ToolPart, state.stateOnly = "", "", "", "", "", true
	state.Arguments, state.ToolFacts = nil, ""
	if rec.edited() {
		state.Action, state.ToolInput = rec.Action, rec.ToolInput
	}
	return &state
}

// isContent reports whether a column is left out of a request's state.
func isContent(column string) bool {
	return slices.Contains([]string{"task", "context", "action", "tool_input", "tool_part", "tool_facts", "arguments"}, column)
}

// stateColumns lists a request's columns without its content.
var stateColumns = sync.OnceValue(func() string {
	table, err := schema.Parse(&models.Request{}, &sync.Map{}, schema.NamingStrategy{})
	if err != nil {
		panic(err)
	}
	return strings.Join(slices.DeleteFunc(table.DBNames, isContent), ", ") + ", CASE WHEN edits > 0 THEN action ELSE '' END AS action, CASE WHEN edits > 0 THEN tool_input ELSE '' END AS tool_input"
})

// How much of a request to load.
type loadScope int

const (
	wholeRequest loadScope = iota
	stateOnly
)

func (rec *record) status() api.Status { return api.Status(rec.Status) }
func (rec *record) kind() api.Kind     { return api.Kind(rec.Kind) }
func (rec *record) pending() bool      { return rec.status() == api.StatusPending }

// expectsAnswer reports whether the request is pending and somebody can be reached.
func (rec *record) expectsAnswer() bool { return rec.pending() && !rec.Unreachable }

// dueStatus returns the status that an open request must be given before anybody
// acts on it, if its key was stopped or its deadline has passed.
func (rec *record) dueStatus(now models.Time) (status api.Status, due bool) {
	switch {
	case !rec.status().Open():
		return "", false
	case rec.CreatedAt > rec.keyStoppedAt:
		return api.StatusExpired, now >= rec.ExpiresAt
	case rec.ExpiresAt <= rec.keyStoppedAt:
		return api.StatusExpired, true
	default:
		return api.StatusCancelled, true
	}
}

func errNoRequest() error {
	return api.Refuse(api.NotFound, "this key has no request with that id: pass the request_id exactly as it was returned")
}

// loadRecord reads a request through query, and its grant through db.
func (r *Relay) loadRecord(db, query *gorm.DB, id string, load loadScope) (*record, error) {
	if !idPattern.MatchString(id) {
		return nil, errNoRequest()
	}
	return r.findRecord(db, query.Where("id = ?", id), load)
}

// A storedRow is a request as it is read, with the time at which its key was stopped.
type storedRow struct {
	models.Request
	KeyStoppedAt models.Time
}

// findRecord is loadRecord for the request that query selects.
func (r *Relay) findRecord(db, query *gorm.DB, load loadScope) (*record, error) {
	columns := "*"
	if load == stateOnly {
		columns = stateColumns()
	}
	var row storedRow
	// Given to Select as a string, the list would be looked up as a field's name, which is slow.
	list := clause.Select{Columns: []clause.Column{{Name: columns, Raw: true}, {Name: keyStoppedAt + " AS key_stopped_at", Raw: true}}}
	found, err := store.Find(query.Table("requests").Clauses(list), &row)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errNoRequest()
	}
	rec := &record{Request: row.Request, keyStoppedAt: row.KeyStoppedAt, stateOnly: load == stateOnly}
	if err := r.unseal(db, rec); err != nil {
		return nil, err
	}
	if rec.ToolName != "" && rec.status() == api.StatusApproved {
		var grant models.Grant
		if found, err = store.Find(db.Where("request_id = ?", rec.ID), &grant); found {
			rec.grant = &grant
		}
	}
	return rec, err
}

func (rec *record) loadPrompts(db *gorm.DB) error {
	rec.prompts = noPrompts()
	return db.Where("request_id = ? AND purpose = ?", rec.ID, purposePrompt).Find(&rec.prompts).Error
}

// noPrompts is a slice to load into. GORM would make room for twenty, and each
// waiting call would keep that.
func noPrompts() []models.Delivery { return make([]models.Delivery, 0, 1) }

// lock loads a request for changing. One that is past its deadline, or whose key
// was stopped, is ended first, so that no caller can act on it whether or not the
// background work has reached it.
func (t *tx) lock(id string) (*record, error) { return t.lockRecord(id, wholeRequest) }

// lockState is lock without the request's content.
func (t *tx) lockState(id string) (*record, error) { return t.lockRecord(id, stateOnly) }

func (t *tx) lockRecord(id string, load loadScope) (*record, error) {
	return t.endIfDue(t.r.loadRecord(t.DB, t.Locking(), id, load))
}

// endIfDue takes the result of locking a request, and ends the request if it is due.
func (t *tx) endIfDue(rec *record, err error) (*record, error) {
	if err != nil {
		return nil, err
	}
	t.now = t.r.now() // getting the lock may have taken a while
	if status, due := rec.dueStatus(t.now); due {
		return rec, t.transition(rec, status, api.Actor{})
	}
	return rec, nil
}

// current reads a request's current state. If it is due to end, that is committed
// first, because another transaction could be storing an answer.
func (r *Relay) current(ctx context.Context, id string) (*record, error) {
	return r.readRecord(ctx, id, wholeRequest)
}

// currentState is current without the request's content.
func (r *Relay) currentState(ctx context.Context, id string) (*record, error) {
	return r.readRecord(ctx, id, stateOnly)
}

func (r *Relay) readRecord(ctx context.Context, id string, load loadScope) (*record, error) {
	db := r.db.Read(ctx)
	rec, err := r.loadRecord(db, db, id, load)
	if err != nil {
		return nil, err
	}
	if _, due := rec.dueStatus(r.now()); due {
		err = r.write(ctx, func(t *tx) (err error) {
			rec, err = t.lockRecord(id, load)
			return err
		})
	}
	if store.Unwritable(err) {
		return r.readAsEnded(ctx, id, load)
	}
	return rec, err
}

// idPattern rejects a malformed id before it reaches a query.
var idPattern = regexp.MustCompile(`^[a-z0-9_]{1,64}$`)

// Ids start with the time, to the microsecond. So they sort in the order in which they
// were made, and an index on them grows at its end however large the table is.
func newID(now time.Time, randomChars int) string {
	micros := strconv.FormatInt(now.UnixMicro()%1000, 36)
	return fmt.Sprintf("%s%02s%s", firstID(models.At(now)), micros, strings.ToLower(rand.Text()[:randomChars]))
}

// firstID sorts after every row id made before that time, and before all others.
func firstID(at models.Time) string {
	return fmt.Sprintf("%08s", strconv.FormatInt(int64(max(at, 0)), 36))
}

// newRequestID has 130 random bits, as it alone guards a keyless request.
func newRequestID(now time.Time) string { return "req_" + newID(now, 26) }

// newRowID is unique across relays, so that no button made by one can name a
// delivery of another. It is not a secret.
func (t *tx) newRowID() string { return newID(t.r.cfg.Now(), 14) }
