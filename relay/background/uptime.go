package background

import (
	"sync"
	"time"
)

// maxTickGap is far longer than the time between two ticks of a process that runs.
const maxTickGap = 10 * time.Second

// An Uptime says since when a process has run without a break. A long gap between
// two ticks is a break, as when the process was frozen or its machine slept. The zero
// value has just started.
type Uptime struct {
	mu          sync.Mutex
	since, last time.Time
}

// Tick notes that the process runs, and returns the end of its last break.
func (u *Uptime) Tick(now time.Time) (since time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	now = now.Round(0) // the monotonic clock stands still while a machine sleeps
	if now.Sub(u.last) > maxTickGap {
		u.since = now
	}
	u.last = now
	return u.since
}

// Break notes that the process could not do its work until now.
func (u *Uptime) Break(now time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.since = now.Round(0)
}
