package chat

import (
	"math/rand/v2"
	"time"
)

// HealthyAfter is how long a connection must last for its end to be routine.
const HealthyAfter = 5 * time.Second

// A Backoff spaces out tries. The first retry is immediate, as most drops are
// routine and clicks are lost while a bot is away. Later waits double from Min
// to Max, less up to half at random so that replicas do not return in step.
type Backoff struct {
	Min, Max time.Duration

	retried bool
	ceiling time.Duration
}

// Next returns how long to wait before the next try.
func (b *Backoff) Next() time.Duration {
	if !b.retried {
		b.retried = true
		return 0
	}
	b.ceiling = min(max(2*b.ceiling, b.Min), b.Max)
	return b.ceiling - rand.N(b.ceiling/2+1)
}

// Reset makes the next retry immediate. Call it after a connection that lasted
// for [HealthyAfter], not after each that opened: a server that accepts and hangs
// up would otherwise be redialled without a pause.
func (b *Backoff) Reset() { b.retried, b.ceiling = false, 0 }
