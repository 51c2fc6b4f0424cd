package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/waiters"
)

const (
	// maxWait is below the minute after which most MCP clients give up on a call.
	maxWait = 45 * time.Second
	// rereadTimeout keeps a silent database from delaying a call past its wait, or
	// past a shutdown.
	rereadTimeout = 2 * time.Second
	// Past these caps a call returns at once instead of waiting.
	maxWaitersPerKey     = 16_384
	maxWaitersPerAddress = 64
)

func parseWait(waitSeconds float64) (time.Duration, error) {
	if waitSeconds < 0 {
		return 0, invalid("wait_seconds cannot be negative: use 0 to %.0f", maxWait.Seconds())
	}
	return seconds(min(waitSeconds, maxWait.Seconds())), nil
}

// waitForResult waits for an answer, and takes the code if there is one. A code
// goes to the newest waiter, because a client that times out may retry without
// closing its first call.
func (a *Agent) waitForResult(ctx context.Context, rec *record, wait time.Duration) (_ Result, err error) {
	mayTakeCode := true
	if w := a.addWaiter(rec, wait); w != nil {
		defer w.Remove() // only once the code is taken, because that promotes the next waiter
		if rec, err = a.r.wait(ctx, w, rec.withoutContent(), wait); err != nil {
			return Result{}, err
		}
		mayTakeCode = w.IsNewest()
	}
	if rec.status() != StatusCodeReady || !mayTakeCode || a.mayHaveGone.Load() {
		return rec.result(a.r.now()), nil
	}
	// The key may have been rotated during the wait, because it had leaked.
	if _, err := a.r.validKey(ctx, a.keyHash); err != nil {
		return Result{}, err
	}
	return a.takeCode(ctx, rec.ID)
}

// waitForAnswer returns the request once no answer is expected, or when time is up.
func (a *Agent) waitForAnswer(ctx context.Context, rec *record, wait time.Duration) (*record, error) {
	w := a.addWaiter(rec, wait)
	if w == nil {
		return rec, nil
	}
	defer w.Remove()
	return a.r.wait(ctx, w, rec.withoutContent(), wait)
}

// addWaiter returns nil if the call need not wait, or may not.
func (a *Agent) addWaiter(rec *record, wait time.Duration) *waiters.Waiter[record] {
	if wait == 0 || !rec.expectsAnswer() {
		return nil
	}
	a.releaseInput()
	limit := maxWaitersPerKey
	if a.keyless() {
		limit = maxWaitersPerAddress
	}
	return a.r.waiters.Add(rec.ID, a.subject(), limit)
}

// wait blocks for at most timeout while the request expects an answer, or has a
// code that a newer waiter may still take.
func (r *Relay) wait(ctx context.Context, w *waiters.Waiter[record], rec *record, timeout time.Duration) (*record, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()

	rec = r.reread(ctx, rec) // it may have changed before the waiter was added
	for rec.expectsAnswer() || (rec.status() == StatusCodeReady && !w.IsNewest()) {
		select {
		case changed := <-w.Changed():
			if changed == nil {
				rec = r.reread(ctx, rec)
			} else if changed.Version > rec.Version {
				rec = changed
			}
		case <-w.Promoted():
		case <-timer.C:
			return r.reread(ctx, rec), nil
		case <-r.waiters.Drained():
			return rec, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return rec, nil
}

// reread returns the request's state or, during a database outage, the last state
// seen. A stale "pending" is safe, because it gives no consent.
func (r *Relay) reread(ctx context.Context, last *record) *record {
	ctx, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	rec, err := r.currentState(ctx, last.ID)
	if err != nil || rec.loadPrompts(r.db.Read(ctx)) != nil {
		return last
	}
	return rec
}

// pollWaiters finds the changes that no wake-up announced. On SQLite another process
// cannot send one, and on Postgres a lost connection can miss one.
func (r *Relay) pollWaiters(ctx context.Context) error {
	ids := r.waiters.RequestIDs()
	if len(ids) == 0 {
		return nil
	}
	var ended []string
	err := r.db.Read(ctx).Model(&models.Request{}).
		Where(r.db.OneOf("id", ids)).Where("status <> ? OR unreachable", StatusPending).Pluck("id", &ended).Error
	for _, id := range ended {
		r.waiters.Wake(id, nil)
	}
	return err
}
