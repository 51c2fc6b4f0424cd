package relay

import (
	"cmp"
	"context"
)

// A Check is the arguments of check_request.
type Check struct {
	RequestID   string  `json:"request_id,omitempty" jsonschema:"The id that request_human or request_handoff returned."`
	HandoffID   string  `json:"handoff_id,omitempty" jsonschema:"Another name for request_id."`
	WaitSeconds float64 `json:"wait_seconds,omitempty" jsonschema:"Hold the call this long while the status is pending. Default 0; more than 45 counts as 45."`
}

// A Cancel is the arguments of cancel_request.
type Cancel struct {
	RequestID string `json:"request_id,omitempty" jsonschema:"The id that request_human or request_handoff returned."`
	HandoffID string `json:"handoff_id,omitempty" jsonschema:"Another name for request_id."`
}

// Check returns a request as it stands, after waiting for as long as check
// says. If a code is ready, this call takes it.
func (a *Agent) Check(ctx context.Context, check Check) (Result, error) {
	c := a.begin(toolCheckRequest, check)
	wait, err := waitFor(check.WaitSeconds)
	if err != nil {
		return Result{}, c.failed(ctx, err)
	}
	var rec *record
	err = c.write(ctx, func(t *tx) (err error) {
		if rec, err = c.admitFor(t, check.RequestID, check.HandoffID); err != nil {
			return err
		}
		return rec.loadPrompts(t.DB)
	})
	if err != nil {
		return Result{}, err
	}
	return a.await(ctx, rec, wait)
}

// Cancel withdraws an open request, and wipes its unread code. On a settled
// request it changes nothing.
func (a *Agent) Cancel(ctx context.Context, cancel Cancel) (Result, error) {
	c := a.begin(toolCancelRequest, cancel)
	var rec *record
	err := c.write(ctx, func(t *tx) (err error) {
		if rec, err = c.admitFor(t, cancel.RequestID, cancel.HandoffID); err != nil {
			return err
		}
		if rec.status().open() {
			return t.transition(rec, StatusCancelled, actor{})
		}
		return rec.loadPrompts(t.DB)
	})
	if err != nil {
		return Result{}, err
	}
	return rec.result(a.r.now()), nil
}

// admitFor admits a call about one request, and locks it. The quota never keeps
// an agent from a request that is still open.
func (c call) admitFor(t *tx, requestID, handoffID string) (*record, error) {
	id := cmp.Or(requestID, handoffID)
	if id == "" {
		return nil, invalid("request_id is required: pass the one that request_human or request_handoff returned")
	}
	if handoffID != "" && handoffID != id {
		return nil, invalid("request_id and handoff_id differ: pass only one")
	}
	overQuota := c.spendQuota(t)
	if overQuota != nil && codeOf(overQuota) == "" {
		return nil, overQuota
	}
	if err := c.obeyPolicy(t); err != nil {
		return nil, err
	}
	rec, err := c.lockOwn(t, id)
	if err != nil || rec.status().open() {
		return rec, err
	}
	return rec, overQuota
}
