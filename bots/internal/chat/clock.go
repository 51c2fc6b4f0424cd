package chat

import (
	"sync/atomic"
	"time"
)

// A Clock turns a platform's timestamps into this machine's time. The relay
// decides which prompt a loose "yes" is for by comparing the two, so a drift of a
// few seconds could hand it to a prompt that the person has not yet seen.
//
// The zero Clock assumes no drift.
type Clock struct {
	ahead atomic.Pointer[time.Duration] // of the platform's over ours; nil until learnt
}

// Learn notes that the platform's clock read theirs at some moment between two
// of ours. Only the part of a difference that this span cannot explain counts as
// drift.
func (c *Clock) Learn(theirs, from, to time.Time) {
	c.ahead.Store(new(max(theirs.Sub(to), 0) + min(theirs.Sub(from), 0)))
}

// isKnown reports whether anything has been learnt.
func (c *Clock) isKnown() bool { return c.ahead.Load() != nil }

// Local returns what our clock read when the platform's read theirs.
func (c *Clock) Local(theirs time.Time) time.Time {
	if ahead := c.ahead.Load(); ahead != nil {
		return theirs.Add(-*ahead)
	}
	return theirs
}
