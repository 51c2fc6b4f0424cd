package relay

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// A filing is a draft on its way in with others, and what it is stored as.
type filing struct {
	agent *Agent
	draft *draft
	rec   *record
}

// store files a draft: with the key's other new requests if nothing about it has
// to be judged alone, and alone if they are refused, as some may fit a limit.
func (c call) store(ctx context.Context, d *draft) (rec *record, err error) {
	if d.IdempotencyKey == "" && d.replaces == "" && !d.HasScreenshot && !c.restricted() {
		f := &filing{agent: c.Agent, draft: d}
		switch err := c.r.filings.write(ctx, c.r, c.key.Name, f, fileTogether); {
		case err == nil:
			return f.rec, nil
		case codeOf(err) == "":
			return nil, err
		}
	}
	err = c.write(ctx, func(t *tx) (err error) {
		rec, err = c.file(t, d, c.admit)
		return err
	})
	if unwritable(err) {
		recs, err := c.replayReadOnly(ctx, err, d)
		if err != nil {
			return nil, err
		}
		return recs[0], nil
	}
	return rec, err
}

// fileTogether is file for several plain drafts of one key.
func fileTogether(t *tx, group []*filing) error {
	a, drafts := group[0].agent, make([]*draft, len(group))
	for i, f := range group {
		drafts[i] = f.draft
	}
	key, err := a.lockKey(t)
	if err != nil {
		return err
	}
	if key.PausedAt != 0 {
		return errPaused()
	}
	if err := t.spend(a.quota(t.now), len(group)); err != nil {
		return err
	}
	recs, err := a.place(t, drafts...)
	for i, rec := range recs {
		group[i].rec = rec
	}
	return err
}

// file stores a draft if admit and the key's limits let it in, or finds the
// request that it repeats. The key's lock orders it against a pause, a
// revocation and its own twin.
func (a *Agent) file(t *tx, d *draft, admit func(*tx) error) (*record, error) {
	key, err := a.lockKey(t)
	if err != nil {
		return nil, err
	}
	if rec, err := a.replay(t, d); rec != nil || err != nil {
		return rec, err
	}
	if key.PausedAt != 0 {
		return nil, errPaused()
	}
	if err := admit(t); err != nil {
		return nil, err
	}
	recs, err := a.place(t, d)
	if err != nil {
		return nil, err
	}
	return recs[0], nil
}

// place stores drafts within the limits on the locked key's requests.
func (a *Agent) place(t *tx, drafts ...*draft) ([]*record, error) {
	if err := a.spendRequestRate(t, len(drafts)); err != nil {
		return nil, err
	}
	for _, d := range drafts {
		if err := a.cancelReplaced(t, d.replaces); err != nil {
			return nil, err
		}
	}
	if err := a.checkOpenRequests(t, len(drafts)); err != nil {
		return nil, err
	}
	return t.insert(drafts)
}

// lockKey reads the key afresh, as the agent's copy may be a moment old.
func (a *Agent) lockKey(t *tx) (key models.Key, err error) {
	err = t.locking().Select("paused_at", "revoked_at", "stopped_at").Where("name = ?", a.key.Name).Find(&key).Error
	if err == nil && key.RevokedAt != 0 {
		err = errBadKey()
	}
	t.keyStoppedAt = key.StoppedAt
	return key, err
}

// replay returns the request made earlier with d's idempotency key, if any.
func (a *Agent) replay(t *tx, d *draft) (rec *record, err error) {
	id, err := a.repeatedID(t.DB, d)
	if id == "" || err != nil {
		return nil, err
	}
	if rec, err = t.lockState(id); err != nil {
		return nil, err
	}
	return rec, rec.loadPrompts(t.DB)
}

// repeatedID returns the id of the request that d repeats, or "" if there is none.
func (a *Agent) repeatedID(db *gorm.DB, d *draft) (string, error) {
	if d.IdempotencyKey == "" {
		return "", nil
	}
	var earlier models.Request
	found, err := find(db.Select("id", "fingerprint").
		Where("key_name = ? AND idempotency_key = ? AND idempotency_key <> ''", a.key.Name, d.IdempotencyKey), &earlier)
	if err != nil || !found {
		return "", err
	}
	if earlier.Fingerprint != d.Fingerprint {
		return "", refuse(Conflict, "idempotency_key was used before with other arguments: repeat them exactly, or use a new idempotency_key")
	}
	return earlier.ID, nil
}

func (a *Agent) cancelReplaced(t *tx, id string) error {
	if id == "" {
		return nil
	}
	rec, err := a.own(t.lockState(id))
	if codeOf(err) == NotFound {
		return refuse(NotFound, "replaces names no request of this key: pass an earlier request_id, or leave it out")
	}
	if err != nil || !rec.status().open() {
		return err
	}
	return t.transition(rec, StatusCancelled, actor{})
}

// insert stores new requests with their prompts and audit events.
func (t *tx) insert(drafts []*draft) (recs []*record, err error) {
	var (
		requests    []*models.Request
		screenshots []models.Screenshot
		prompts     []models.Delivery
		events      []models.AuditEvent
	)
	for _, d := range drafts {
		rec := t.newRecord(d)
		t.sendOnCommit(rec)
		t.afterCommit(func() {
			t.r.log.Info("request made", "request_id", rec.ID, "key", rec.KeyName, "kind", rec.Kind, "route", d.route)
			t.r.cfg.Hooks.made(rec.kind(), StatusPending)
		})
		recs, requests, prompts = append(recs, rec), append(requests, &rec.Request), append(prompts, rec.prompts...)
		events = append(events, requestEvent("request.created", rec, actor{}))
		if rec.HasScreenshot {
			screenshots = append(screenshots, models.Screenshot{RequestID: rec.ID, Image: d.screenshot})
		}
	}
	return recs, cmp.Or(create(t, requests), create(t, screenshots), create(t, prompts), t.audit(events...))
}

// newRecord gives a draft its route's people, prompts and deadlines.
func (t *tx) newRecord(d *draft) *record {
	route := t.r.cfg.Routes[d.route]
	rec := &record{Request: d.Request}
	rec.Status, rec.Version, rec.Routes = string(StatusPending), 1, models.List{d.route}
	// Whatever the clocks say, a request made after a pause is not part of it.
	rec.CreatedAt = max(t.now, t.keyStoppedAt+1)
	rec.ExpiresAt = t.now.Add(seconds(d.ttl))
	rec.ApprovalsNeeded = 1
	if rec.kind() == KindApproval {
		rec.ApprovalsNeeded = max(1, route.Approvals)
	}
	rec.RemindAt = rec.timer(t.now, route.RemindAfter)
	if rec.prompts = t.enterRoute(rec, d.route, d.notify); len(rec.prompts) == 0 {
		rec.prompts = t.escalateToAnybody(rec)
	}
	rec.Unreachable = len(rec.prompts) == 0
	rec.DueAt = rec.nextDeadline(t.now)
	return rec
}
