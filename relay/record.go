package relay

import (
	"context"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// A record is a request with the rows that belong to it. Once its transaction
// has committed it is shared, and nobody may change it.
type record struct {
	models.Request
	prompts []models.Delivery // loaded only where a Result is needed
	grant   *models.Grant
}

func (rec *record) status() Status { return Status(rec.Status) }
func (rec *record) kind() Kind     { return Kind(rec.Kind) }
func (rec *record) pending() bool  { return rec.status() == StatusPending }

// awaited reports whether there is still any point in waiting for an answer.
func (rec *record) awaited() bool { return rec.pending() && !rec.Unreachable }

func (rec *record) overdue(now models.Time) bool {
	return rec.status().open() && now >= rec.ExpiresAt
}

func errNoRequest() error {
	return refuse(NotFound, "this key has no request with that id: pass the request_id exactly as it was returned")
}

// loadRecord reads a request through query, and its grant through db.
func loadRecord(db, query *gorm.DB, id string) (*record, error) {
	if !idShape.MatchString(id) {
		return nil, errNoRequest()
	}
	rec := &record{}
	found, err := find(query.Where("id = ?", id), &rec.Request)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, errNoRequest()
	}
	if rec.ToolName != "" && rec.status() == StatusApproved {
		var grant models.Grant
		if found, err = find(db.Where("request_id = ?", id), &grant); found {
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
// parked call would hold on to that.
func noPrompts() []models.Delivery { return make([]models.Delivery, 0, 1) }

// lock loads a request for changing. One whose deadline has passed is expired
// first, so that no caller can act on it whether or not the sweep has come by.
func (t *tx) lock(id string) (*record, error) {
	rec, err := loadRecord(t.DB, t.locking(), id)
	if err != nil {
		return nil, err
	}
	t.now = t.r.now() // the lock may have been a while coming
	if rec.overdue(t.now) {
		return rec, t.transition(rec, StatusExpired, actor{})
	}
	return rec, nil
}

// current reads a request as it stands. Only a commit may say that it has
// expired, as an answer could be on its way through another transaction.
func (r *Relay) current(ctx context.Context, id string) (*record, error) {
	db := r.db.Read(ctx)
	rec, err := loadRecord(db, db, id)
	if err == nil && rec.overdue(r.now()) {
		err = r.write(ctx, func(t *tx) (err error) {
			rec, err = t.lock(id)
			return err
		})
	}
	return rec, err
}
