// Package budget shares a fixed amount of something among callers, none of whom
// can take more than a share of it.
package budget

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A Budget is safe for concurrent use.
type Budget struct {
	total     *semaphore.Weighted
	perCaller int64

	mu     sync.Mutex
	shares map[string]*share // only callers that hold or wait for something
}

type share struct {
	*semaphore.Weighted
	users int
}

// New returns a budget of total units, of which one caller can hold perCaller.
func New(total, perCaller int64) *Budget {
	return &Budget{total: semaphore.NewWeighted(total), perCaller: perCaller, shares: map[string]*share{}}
}

// A Reservation is the units that one call to Acquire took.
type Reservation struct {
	budget *Budget
	caller string
	own    *share
	units  int64
}

// Acquire takes n units, waiting for them until ctx ends. A caller queues for its
// own share first, so its backlog is never ahead of other callers.
func (b *Budget) Acquire(ctx context.Context, caller string, n int64) (*Reservation, error) {
	h := &Reservation{b, caller, b.join(caller), n}
	if err := h.own.Acquire(ctx, n); err != nil {
		b.leave(caller)
		return nil, err
	}
	if err := b.total.Acquire(ctx, n); err != nil {
		h.releaseShare()
		return nil, err
	}
	return h, nil
}

// Release gives the units back. Call it once.
func (h *Reservation) Release() {
	h.budget.total.Release(h.units)
	h.releaseShare()
}

func (h *Reservation) releaseShare() {
	h.own.Release(h.units)
	h.budget.leave(h.caller)
}

func (b *Budget) join(caller string) *share {
	b.mu.Lock()
	defer b.mu.Unlock()
	own := b.shares[caller]
	if own == nil {
		own = &share{Weighted: semaphore.NewWeighted(b.perCaller)}
		b.shares[caller] = own
	}
	own.users++
	return own
}

func (b *Budget) leave(caller string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.shares[caller].users--; b.shares[caller].users == 0 {
		delete(b.shares, caller)
	}
}
