package relay

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/handoff/handoff/models"
)

// An Ask is the arguments of request_human.
type Ask struct {
	Kind           Kind            `json:"kind" jsonschema:"approval: yes or no before you act. 2fa_code: a one-time code. captcha, sign_in, manual: the person does the step and says when it is done. question: one of your options, or free text."`
	Task           string          `json:"task" jsonschema:"What the person should do and why, for reading on a phone. Up to 4,000 characters. Never ask for a password."`
	URL            string          `json:"url,omitempty" jsonschema:"The blocked page, http or https."`
	Site           string          `json:"site,omitempty" jsonschema:"The site's host name. Defaults to the host of url without www., and may not contradict it."`
	Context        json.RawMessage `json:"context,omitempty" jsonschema:"Facts that help the person decide. Any object up to 16 KiB."`
	Action         json.RawMessage `json:"action,omitempty" jsonschema:"For an approval: the exact operation, shown whole and bound into the receipt. Any object up to 64 KiB."`
	Options        []string        `json:"options,omitempty" jsonschema:"For a question: 2 to 10 distinct answers to choose from."`
	Screenshot     string          `json:"screenshot,omitempty" jsonschema:"A PNG or JPEG of up to 2 MiB, in base64."`
	LiveViewURL    string          `json:"live_view_url,omitempty" jsonschema:"A link into your own browser. Only the people who may answer get it."`
	TTLSeconds     *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long the person has, 1 to 604,800. Default 600 for 2fa_code, else 3,600."`
	WaitSeconds    float64         `json:"wait_seconds,omitempty" jsonschema:"Hold the call this long while the status is pending. Default 0; more than 45 counts as 45."`
	IdempotencyKey string          `json:"idempotency_key,omitempty" jsonschema:"Makes a retry safe: the same key and arguments return the same request. Up to 255 characters."`
	Replaces       string          `json:"replaces,omitempty" jsonschema:"An earlier request_id, such as one whose code was rejected. It is cancelled if open, and the new prompt says that it is another try."`
	CallbackURL    string          `json:"callback_url,omitempty" jsonschema:"Gets a signed POST for each status after pending."`
	NotifyWebhook  string          `json:"notify_webhook,omitempty" jsonschema:"A chat webhook that also gets a one-tap link, if the key allows it."`
	NotifyEmail    string          `json:"notify_email,omitempty" jsonschema:"An address that also gets a one-tap link, if the key allows it."`
}

// A draft is a checked request that is not stored yet.
type draft struct {
	models.Request
	ttl        float64 // seconds
	route      string
	screenshot []byte
	notify     []destination
	replaces   string
}

// Ask stores a request, has its prompts sent, and waits for as long as ask says.
// It returns only after the commit.
func (a *Agent) Ask(ctx context.Context, ask Ask) (Result, error) {
	c := a.begin(toolRequestHuman, ask)
	wait, waitErr := waitFor(ask.WaitSeconds)
	d, err := a.draft(ask)
	if err == nil {
		err = waitErr
	}
	if err != nil {
		return Result{}, c.failed(ctx, err)
	}
	if a.watchOnly() {
		return c.watch(ctx, d)
	}
	rec, err := c.store(ctx, d)
	if err != nil {
		return Result{}, err
	}
	return a.await(ctx, rec, wait)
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
	err = t.locking().Select("paused_at", "revoked_at").Where("name = ?", a.key.Name).Find(&key).Error
	if err == nil && key.RevokedAt != 0 {
		err = errBadKey()
	}
	return key, err
}

// replay returns the request made earlier with d's idempotency key, if any.
func (a *Agent) replay(t *tx, d *draft) (rec *record, err error) {
	if d.IdempotencyKey == "" {
		return nil, nil
	}
	var earlier models.Request
	found, err := find(t.Select("id", "fingerprint").
		Where("key_name = ? AND idempotency_key = ? AND idempotency_key <> ''", a.key.Name, d.IdempotencyKey), &earlier)
	if err != nil || !found {
		return nil, err
	}
	if earlier.Fingerprint != d.Fingerprint {
		return nil, refuse(Conflict, "idempotency_key was used before with other arguments: repeat them exactly, or use a new idempotency_key")
	}
	if rec, err = t.lock(earlier.ID); err != nil {
		return nil, err
	}
	return rec, rec.loadPrompts(t.DB)
}

func (a *Agent) cancelReplaced(t *tx, id string) error {
	if id == "" {
		return nil
	}
	rec, err := a.own(t.lock(id))
	if codeOf(err) == NotFound {
		return refuse(NotFound, "replaces names no request of this key: pass an earlier request_id, or leave it out")
	}
	if err != nil || !rec.status().open() {
		return err
	}
	return t.transition(rec, StatusCancelled, actor{})
}

// insert stores new requests with their prompts and audit events, in one
// statement a table.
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
	rec.CreatedAt, rec.ExpiresAt = t.now, t.now.Add(seconds(d.ttl))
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
