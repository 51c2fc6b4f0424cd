package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
)

const (
	// maxWait is below the minute after which most MCP clients give up on a call.
	maxWait = 45 * time.Second
	// rereadTimeout keeps a silent database from holding a call past its wait, or
	// past a shutdown.
	rereadTimeout = 2 * time.Second
	// Past these caps a call returns at once instead of being held.
	maxParkedPerKey     = 16_384
	maxParkedPerAddress = 64
)

func waitFor(waitSeconds float64) (time.Duration, error) {
	if waitSeconds < 0 {
		return 0, invalid("wait_seconds cannot be negative: use 0 to %.0f", maxWait.Seconds())
	}
	return seconds(min(waitSeconds, maxWait.Seconds())), nil
}

// await holds a call while its request is awaited, and returns the result.
func (a *Agent) await(ctx context.Context, rec *record, wait time.Duration) (Result, error) {
	rec, err := a.hold(ctx, rec, wait)
	if err != nil {
		return Result{}, err
	}
	if rec.status() != StatusCodeReady || a.mayHaveGone.Load() {
		return rec.result(a.r.now()), nil
	}
	// The key may have been rotated during the wait, because it had leaked.
	if _, err := a.r.validKey(ctx, a.keyHash); err != nil {
		return Result{}, err
	}
	return a.takeCode(ctx, rec.ID)
}

// hold returns the request once it is no longer awaited, or when time is up.
func (a *Agent) hold(ctx context.Context, rec *record, wait time.Duration) (*record, error) {
	if wait == 0 || !rec.awaited() {
		return rec, nil
	}
	most := maxParkedPerKey
	if a.keyless() {
		most = maxParkedPerAddress
	}
	w := a.r.waiters.park(rec.ID, a.subject(), most)
	if w == nil {
		return rec, nil
	}
	defer a.r.waiters.leave(w)
	timer := time.NewTimer(wait)
	defer timer.Stop()

	// A change may have slipped in before the call was parked.
	for rec = a.r.reread(ctx, rec); rec.awaited(); {
		select {
		case changed := <-w.changed:
			if changed == nil {
				rec = a.r.reread(ctx, rec)
			} else if changed.Version > rec.Version {
				rec = changed
			}
		case <-timer.C:
			return a.r.reread(ctx, rec), nil
		case <-a.r.waiters.drained:
			return rec, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return rec, nil
}

// reread returns the request as it stands or, during a database outage, as it
// was last seen. That is safe, as pending promises nothing.
func (r *Relay) reread(ctx context.Context, last *record) *record {
	ctx, cancel := context.WithTimeout(ctx, rereadTimeout)
	defer cancel()
	rec, err := r.current(ctx, last.ID)
	if err != nil || rec.loadPrompts(r.db.Read(ctx)) != nil {
		return last
	}
	return rec
}

// pollWaiters is the guarantee behind the wake-ups, which another process on
// SQLite cannot send and a lost connection to Postgres can miss.
func (r *Relay) pollWaiters(ctx context.Context) error {
	parked := r.waiters.requestIDs()
	if len(parked) == 0 {
		return nil
	}
	var ended []string
	err := r.db.Read(ctx).Model(&models.Request{}).
		Where(r.db.OneOf("id", parked)).Where("status <> ? OR unreachable", StatusPending).Pluck("id", &ended).Error
	for _, id := range ended {
		r.waiters.wake(id, nil)
	}
	return err
}
