package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/relay/internal/budget"
	"github.com/handoff/handoff/relay/internal/words"
)

const (
	// reserveTimeout is how long a caller with a key waits for memory. Anybody can call
	// without a key, so those callers wait less.
	reserveTimeout        = 20 * time.Second
	keylessReserveTimeout = time.Second
	reserveRetryAfter     = 5 * time.Second
)

// inputBudgets limit, in MiB, how much large input is in memory at once.
// Anybody may be able to get a free key, so those have a budget of their own too.
type inputBudgets struct{ pro, free, keyless *budget.Budget }

func newInputBudgets() inputBudgets {
	return inputBudgets{pro: budget.New(32, 8), free: budget.New(8, 4), keyless: budget.New(8, 4)}
}

// Reserve waits for room to hold size bytes of input, up to 4 MiB, or refuses with
// [RateLimited]. A transport calls it before it reads a large body, and calls
// release when the call is over. The room is given back early if the call starts
// to wait for a person, so the transport must keep no reference to the body.
//
// An agent that has reserved room must not be used concurrently.
func (a *Agent) Reserve(ctx context.Context, size int64) (release func(), err error) {
	pool, timeout := a.r.inputs.pro, reserveTimeout
	if a.keyless() {
		pool, timeout = a.r.inputs.keyless, keylessReserveTimeout
	} else if a.watchOnly() {
		pool = a.r.inputs.free
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	a.releaseInput()
	// Rounding up also covers decoding, which can cost far more than the input's size.
	if a.reserved, err = pool.Acquire(ctx, a.subject(), (size+1<<20-1)>>20); err != nil {
		return nil, &Error{
			Code:       RateLimited,
			Message:    "too many large calls are in progress: try again in " + words.Duration(reserveRetryAfter) + ", and send fewer at once",
			RetryAfter: reserveRetryAfter,
		}
	}
	return a.releaseInput, nil
}

func (a *Agent) releaseInput() {
	if a.reserved != nil {
		a.reserved.Release()
		a.reserved = nil
	}
}
