package supervise

import (
	"context"
	"errors"
	"log/slog"
	"time"
)

// A CatchUp runs a job, such as reading the replies typed during an outage,
// each time that it is asked to and until the job succeeds.
type CatchUp struct {
	job   func(context.Context) error
	log   *slog.Logger
	asked chan struct{}
}

// NewCatchUp returns a CatchUp for job, which must be safe to repeat. Its
// errors are logged.
func NewCatchUp(job func(context.Context) error, log *slog.Logger) *CatchUp {
	return &CatchUp{job: job, log: log, asked: make(chan struct{}, 1)}
}

// Request asks for a run that starts after this call, and never blocks.
// Requests made before that run starts share it.
func (c *CatchUp) Request() {
	select {
	case c.asked <- struct{}{}:
	default:
	}
}

// Run serves requests until ctx ends.
func (c *CatchUp) Run(ctx context.Context) {
	backoff := Backoff{Min: 500 * time.Millisecond, Max: 30 * time.Second}
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.asked:
		}
		err := errors.New("the job panicked")
		survive(c.log, func() { err = c.job(ctx) })
		if err == nil || ctx.Err() != nil {
			backoff.Reset()
			continue
		}
		wait := backoff.Next()
		c.log.Warn("could not catch up on typed replies", "error", err, "retry_in", wait)
		if !Sleep(ctx, wait) {
			return
		}
		c.Request()
	}
}
