package relay

import (
	"cmp"
	"context"
)

// A Check is the arguments of check_request.
type Check struct {
	RequestID   string  `json:"request_id,omitempty" jsonschema:"The id that request_human or request_handoff returned."`
	HandoffID   string  `json:"handoff_id,omitempty" jsonschema:"Another name for request_id."`
	WaitSeconds float64 `json:"wait_seconds,omitempty" jsonschema:"Wait this long while the status is pending. Default 0; more than 45 counts as 45."`
}

// A Cancel is the arguments of cancel_request.
type Cancel struct {
	RequestID string `json:"request_id,omitempty" jsonschema:"The id that request_human or request_handoff returned."`
	HandoffID string `json:"handoff_id,omitempty" jsonschema:"Another name for request_id."`
}

// Check returns a request as it stands, after waiting for as long as check
// says. If a code is ready, this call takes it.
func (a *Agent) Check(ctx context.Context, check Check) (Result, error) {
	c := a.checkPolicy(toolCheckRequest, check)
	wait, err := parseWait(check.WaitSeconds)
	if err != nil {
		return Result{}, c.failed(ctx, err)
	}
	rec, err := c.countAndRead(ctx, check.RequestID, check.HandoffID)
	if err == nil {
		err = rec.loadPrompts(a.r.db.Read(ctx))
	}
	if err != nil {
		return Result{}, err
	}
	return a.waitForResult(ctx, rec, wait)
}

// Cancel withdraws an open request, and wipes its unread code. On a settled
// request it changes nothing.
func (a *Agent) Cancel(ctx context.Context, cancel Cancel) (Result, error) {
	rec, err := a.checkPolicy(toolCancelRequest, cancel).countAndRead(ctx, cancel.RequestID, cancel.HandoffID)
	if err != nil {
		return Result{}, err
	}
	id := rec.ID
	err = a.r.write(ctx, func(t *tx) (err error) {
		if rec, err = t.lockState(id); err != nil {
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

// countAndRead counts a call about one request, and returns the request. The quota never
// keeps an agent from a request that is still open. The request is read first,
// as all of a key's calls queue for its counter.
func (c call) countAndRead(ctx context.Context, requestID, handoffID string) (*record, error) {
	rec, err := c.named(ctx, requestID, handoffID)
	if err != nil {
		return nil, c.failed(ctx, err)
	}
	if !c.keyless() && !c.restricted() {
		if err := c.r.checks.write(ctx, c.r, c.key.Name, c.Agent, countTogether); codeOf(err) == "" {
			return rec, c.uncounted(err)
		}
	}
	return rec, c.uncounted(c.write(ctx, func(t *tx) error {
		if err := c.spendQuota(t); err != nil && (codeOf(err) == "" || !rec.status().open()) {
			return err
		}
		return c.obeyPolicy(t)
	}))
}

func countTogether(t *tx, callers []*Agent) error {
	return callers[0].spendCalls(t, len(callers))
}

func (a *Agent) named(ctx context.Context, requestID, handoffID string) (*record, error) {
	id := cmp.Or(requestID, handoffID)
	if id == "" {
		return nil, invalid("request_id is required: pass the one that request_human or request_handoff returned")
	}
	if handoffID != "" && handoffID != id {
		return nil, invalid("request_id and handoff_id differ: pass only one")
	}
	return a.own(a.r.currentState(ctx, id))
}
