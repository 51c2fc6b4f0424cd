package chat

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"
)

// A CatchUp reads the replies that were typed while a bot was not listening. It
// does so after each gap, and again until a reading succeeds.
type CatchUp struct {
	read  func(context.Context) error
	log   *slog.Logger
	asked chan struct{}
	// gaps counts the times that messages may have been missed, and gapsRead how
	// many of those a reading has covered.
	gaps, gapsRead atomic.Int64
}

// NewCatchUp returns a CatchUp that calls read, which must be safe to repeat.
// Its errors are logged.
func NewCatchUp(read func(context.Context) error, log *slog.Logger) *CatchUp {
	return &CatchUp{read: read, log: log, asked: make(chan struct{}, 1)}
}

// NoteGap records that messages may have been missed, and never blocks. The
// gaps that are noted before a reading starts share it.
func (c *CatchUp) NoteGap() {
	c.gaps.Add(1)
	c.ask()
}

// Behind reports whether a gap is still unread. While one is, a bot reads what
// came before a live message first: a "no" from the outage must not be overtaken
// by a "yes" from after it.
func (c *CatchUp) Behind() bool { return c.gapsRead.Load() < c.gaps.Load() }

// Gap numbers the latest gap. What is read after this call covers that gap, and
// is out of date once the number has grown.
func (c *CatchUp) Gap() int64 { return c.gaps.Load() }

func (c *CatchUp) ask() {
	select {
	case c.asked <- struct{}{}:
	default:
	}
}

// Run reads after each gap, until ctx ends.
func (c *CatchUp) Run(ctx context.Context) {
	backoff := Backoff{Min: 500 * time.Millisecond, Max: 30 * time.Second}
	for {
		select {
		case <-ctx.Done():
			return
		case <-c.asked:
		}
		gaps := c.gaps.Load()
		err := errors.New("the reading panicked")
		recoverPanic(c.log, func() { err = c.read(ctx) })
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			c.gapsRead.Store(gaps)
			backoff.Reset()
			continue
		}
		wait := backoff.Next()
		c.log.Warn("could not catch up on typed replies", "error", err, "retry_in", wait)
		if !Sleep(ctx, wait) {
			return
		}
		c.ask()
	}
}
