package slack

import (
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A clock turns Slack's timestamps into this machine's time. The relay decides
// which prompt a loose "yes" is for by comparing the two, so a drift of a few
// seconds could hand it to a prompt that the person has not yet seen.
type clock struct {
	ahead atomic.Pointer[time.Duration] // of Slack's over ours; nil until learnt
}

// learn notes that Slack gave out ts between two moments of ours. Only the part
// of a difference that the call's duration cannot explain counts as drift.
func (c *clock) learn(ts string, from, to time.Time) {
	at := parseTimestamp(ts)
	ahead := max(at.Sub(to), 0) + min(at.Sub(from), 0)
	c.ahead.Store(&ahead)
}

func (c *clock) known() bool { return c.ahead.Load() != nil }

func (c *clock) local(ts string) time.Time {
	at := parseTimestamp(ts)
	if ahead := c.ahead.Load(); ahead != nil {
		return at.Add(-*ahead)
	}
	return at
}

// parseTimestamp reads "seconds.microseconds". Anything else comes out as 1970,
// when no request was pending.
func parseTimestamp(ts string) time.Time {
	micros, _ := strconv.ParseInt(strings.Replace(ts, ".", "", 1), 10, 64)
	return time.UnixMicro(micros)
}
