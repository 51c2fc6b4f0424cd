package relay

import (
	"cmp"
	"context"
	"time"

	"github.com/handoff/handoff/models"
)

// byAge orders jobs by id, which starts with the time of its making.
func byAge(a, b job) int { return cmp.Compare(a.ID, b.ID) }

func (l *lane) full() bool {
	return len(l.waiting) >= laneDepth || time.Now().Before(l.pausedUntil)
}

// hasRoom reports whether a new row for that lane may be born leased to this
// process, which spares it the trip through claim.
func (o *outbox) hasRoom(name string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	l := o.lanes[name]
	return o.ctx != nil && len(o.held) < maxHeld && (l == nil || !l.full())
}

// fullLanes lists the lanes to claim nothing for, and whether any has room.
func (o *outbox) fullLanes() (full []string, room bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for name, l := range o.lanes {
		if l.full() {
			full = append(full, name)
		}
	}
	room = len(o.held) < maxHeld
	o.backlog = len(full) > 0 || !room
	return full, room
}

// wakeFor says that prompts are out of date. One that is in hand falls due only
// as its worker finishes.
func (o *outbox) wakeFor(prompts []models.Delivery) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, prompt := range prompts {
		if _, inHand := o.held[prompt.ID]; inHand {
			o.held[prompt.ID] = true
		} else if prompt.DueAt != 0 {
			time.AfterFunc(redrawDelay, o.wake)
		}
	}
}

// queue takes on a job whose row is leased to this process.
func (o *outbox) queue(j job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.ctx == nil {
		return
	}
	if _, inHand := o.held[j.ID]; inHand {
		o.held[j.ID] = true // claimed anew as its worker was finishing, or after a lapsed lease
		return
	}
	o.held[j.ID] = false
	l := o.lane(j.Lane)
	j.queuedAt = time.Now()
	l.waiting = append(l.waiting, j)
	if l.workers < laneWorkers {
		l.workers++
		ctx := o.ctx
		o.workers.Go(func() { o.serve(ctx, l) })
	}
}

func (o *outbox) lane(name string) *lane {
	if o.lanes[name] == nil {
		o.lanes[name] = &lane{}
	}
	return o.lanes[name]
}

// pause holds a lane back, for a destination that asked for that.
func (o *outbox) pause(name string, d time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if l, until := o.lane(name), time.Now().Add(d); until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
}

// serve does a lane's jobs until none is waiting.
func (o *outbox) serve(ctx context.Context, l *lane) {
	for {
		j, paused, ok := o.take(l)
		switch {
		case !ok:
			return
		case paused > 0:
			time.Sleep(min(paused, pollEvery))
		default:
			if err := o.do(ctx, j); err != nil {
				o.r.log.Error("a job was interrupted, and will be done again", "outbox", o.table, "id", j.ID, "error", err)
			}
			o.release(l, j)
		}
	}
}

// take returns the lane's next job, or how long the lane is paused for. If there
// is nothing more to do, it signs the worker off.
func (o *outbox) take(l *lane) (j job, paused time.Duration, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(l.waiting) == 0 || o.ctx == nil {
		l.workers--
		return job{}, 0, false
	}
	if paused = time.Until(l.pausedUntil); paused > 0 {
		return job{}, paused, true
	}
	j = l.waiting[0]
	l.waiting[0] = job{}
	l.waiting = l.waiting[1:]
	if changed := o.held[j.ID]; changed {
		o.held[j.ID], j.fresh = false, nil
	}
	return j, 0, true
}

func (o *outbox) release(l *lane, j job) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if again := o.held[j.ID]; again {
		o.held[j.ID] = false
		l.waiting = append(l.waiting, job{ID: j.ID, Lane: j.Lane}) // if it is still ours
		o.wake()                                                   // and if it is not
		return
	}
	delete(o.held, j.ID)
	if o.backlog && len(l.waiting) == laneDepth/2 {
		o.wake()
	}
}
