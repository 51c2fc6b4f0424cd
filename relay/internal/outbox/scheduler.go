package outbox

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"
)

const (
	// A queue's calls go one at a time, so that they arrive in order. A call
	// holds up the next for no longer than orderingDelay.
	orderingDelay = 50 * time.Millisecond
	// A queue that is longer than longQueue, and whose last healthyStreak calls
	// were all accepted, starts its calls together to catch up.
	longQueue     = 32
	healthyStreak = 8

	// After a refusal, one call at a time probes the limit, until healthyStreak
	// of them have been accepted. A probe that hangs is replaced after probeTimeout.
	probeTimeout = 3 * time.Second
	// A job that is refused suspectAfter times in a row may be the cause itself. It is
	// demoted, and gets its place back at once if the next probe is refused too.
	// Otherwise it does after a time that starts at minDemotion and grows.
	suspectAfter = 4
	minDemotion  = time.Second
	maxDemotion  = time.Minute
	// forgetLimitAfter is how long a limit is remembered with no call under it.
	forgetLimitAfter = time.Minute

	// The most calls in progress for one queue, and for one key on one channel.
	// Past busyKeyCalls a key starts only one call for each queue, so that the
	// destinations which hang leave room for those which do not.
	maxQueueCalls = 16
	busyKeyCalls  = 128
	maxKeyCalls   = 1024
)

// A scheduler decides which jobs start when. It does no I/O, reads no clock and
// is not safe for concurrent use.
type scheduler struct {
	entries  map[string]*entry // by job id
	queues   map[queueName]*queue
	limits   map[Lane]*rateLimit
	keyCalls map[keyOnChannel]int
	turns    uint64 // the last place in line that was given out
}

type keyOnChannel struct{ key, channel string }

type queueName struct {
	lane     Lane
	key      string
	priority Priority
	failing  bool // its jobs keep failing, and have a lower priority than their own
}

func (n queueName) keyOnChannel() keyOnChannel { return keyOnChannel{n.key, n.lane.Channel} }

// A queue holds one key's jobs of one priority in one lane.
type queue struct {
	queueName
	waiting   []*entry // by Order
	turn      uint64   // its place in line among the queues
	calls     int      // in progress
	streak    int      // calls accepted in a row
	lastStart time.Time
}

// An entry is a job from when it is added until its result is stored.
type entry struct {
	Job
	queue   *queue
	addedAt time.Time
	started bool
	refused bool // it is back in its queue
	changed bool // its row may be due again once it has finished

	refusals     int           // in a row
	demotedFor   time.Duration // the length of its last demotion
	demotedUntil time.Time     // set while it is demoted and others are accepted
}

// A rateLimit exists only from a refusal until calls are going through again.
type rateLimit struct {
	pausedUntil time.Time
	probe       *entry
	probeUntil  time.Time
	streak      int
	suspect     *entry // demoted until the next probe tells whether it is the cause
}

func newScheduler() *scheduler {
	return &scheduler{
		entries:  map[string]*entry{},
		queues:   map[queueName]*queue{},
		limits:   map[Lane]*rateLimit{},
		keyCalls: map[keyOnChannel]int{},
	}
}

func (j Job) queueName() queueName {
	if j.Failures >= failingAfter {
		return j.failingQueueName()
	}
	return queueName{j.Lane, j.Key, j.Priority, false}
}

// failingQueueName puts a job behind all others. An urgent one takes turns with
// the normal ones instead, as an outage makes every job fail, and it must not
// then wait for the whole backlog.
func (j Job) failingQueueName() queueName {
	if j.Priority == Urgent {
		return queueName{j.Lane, j.Key, Normal, true}
	}
	return queueName{j.Lane, j.Key, last, true}
}

// add queues a job. One that is waiting already moves only if its lane has
// changed or its priority has risen.
func (s *scheduler) add(job Job, now time.Time) {
	name := job.queueName()
	if e := s.entries[job.ID]; e != nil {
		if e.started {
			e.changed, e.Priority = true, min(e.Priority, job.Priority)
			return
		}
		if e.Lane == job.Lane && (e.queue.priority <= name.priority || e.refusals >= suspectAfter) {
			return
		}
		s.remove(e)
	}
	if job.Wait > 0 {
		s.pause(job.Lane, now.Add(job.Wait))
	}
	e := &entry{Job: job, queue: s.queue(name), addedAt: now}
	s.entries[job.ID] = e
	e.queue.insert(e, job.Order+1)
}

// queue returns the named queue. A new one joins the end of the line.
func (s *scheduler) queue(name queueName) *queue {
	if s.queues[name] == nil {
		s.queues[name] = &queue{queueName: name, turn: s.nextTurn()}
	}
	return s.queues[name]
}

// remove takes a job out of its queue, and reports whether it was waiting there.
func (s *scheduler) remove(e *entry) bool {
	i := slices.Index(e.queue.waiting, e)
	if i < 0 {
		return false
	}
	e.queue.waiting = slices.Delete(e.queue.waiting, i, i+1)
	s.dropIfIdle(e.queue)
	return true
}

// move puts a waiting job in another queue, ahead of those of the same Order.
func (s *scheduler) move(e *entry, to queueName) {
	if s.remove(e) {
		e.queue = s.queue(to)
		e.queue.insert(e, e.Order)
	}
}

// insert puts e before the first job whose Order is at least order.
func (q *queue) insert(e *entry, order int64) {
	i, _ := slices.BinarySearchFunc(q.waiting, order, func(other *entry, order int64) int { return cmp.Compare(other.Order, order) })
	q.waiting = slices.Insert(q.waiting, i, e)
}

func (s *scheduler) nextTurn() uint64 {
	s.turns++
	return s.turns
}

func (s *scheduler) dropIfIdle(q *queue) {
	if len(q.waiting) == 0 && q.calls == 0 && s.queues[q.queueName] == q {
		delete(s.queues, q.queueName)
	}
}

// start returns the jobs that may start now, and counts them as started. If a
// waiting job is held back only by the clock, again is when to ask next.
func (s *scheduler) start(now time.Time) (started []*entry, again time.Time) {
	s.restoreSuspects(now)
	ready := func(q *queue) bool {
		at, ok := s.nextStart(q)
		if ok && at.After(now) && (again.IsZero() || at.Before(again)) {
			again = at
		}
		return ok && !at.After(now)
	}
	var line []*queue
	for _, q := range s.queues {
		if ready(q) {
			line = append(line, q)
		}
	}
	// A queue with a call in progress is having its turn. If that call hangs, the
	// next probe is another queue's.
	slices.SortFunc(line, func(a, b *queue) int {
		return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.calls, b.calls), cmp.Compare(a.turn, b.turn))
	})
	for _, q := range line {
		for ready(q) {
			started = append(started, s.startFirst(q, now))
		}
	}
	return started, again
}

// nextStart returns when q may start its first job, or false if it has to wait
// for something other than the clock.
func (s *scheduler) nextStart(q *queue) (at time.Time, ok bool) {
	if len(q.waiting) == 0 || q.waiting[0].started || q.calls >= maxQueueCalls {
		return at, false
	}
	if calls := s.keyCalls[q.keyOnChannel()]; calls >= maxKeyCalls || (calls >= busyKeyCalls && q.calls > 0) {
		return at, false
	}
	if catchingUp := len(q.waiting) > longQueue && q.streak >= healthyStreak; q.calls > 0 && !catchingUp {
		at = q.lastStart.Add(orderingDelay)
	}
	for limit := range s.limitsOn(q.lane) {
		at = later(at, later(limit.pausedUntil, limit.probeUntil))
	}
	return at, true
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// limitsOn yields the rate limits that apply to a lane, each with its scope.
func (s *scheduler) limitsOn(lane Lane) iter.Seq2[*rateLimit, Lane] {
	return func(yield func(*rateLimit, Lane) bool) {
		for _, scope := range lane.scopes() {
			if limit := s.limits[scope]; limit != nil && !yield(limit, scope) {
				return
			}
		}
	}
}

func (s *scheduler) startFirst(q *queue, now time.Time) *entry {
	e := q.waiting[0]
	q.waiting[0] = nil
	q.waiting = q.waiting[1:]
	e.started, q.lastStart = true, now
	q.calls++
	s.keyCalls[q.keyOnChannel()]++
	for limit := range s.limitsOn(q.lane) {
		limit.probe, limit.probeUntil = e, now.Add(probeTimeout)
	}
	return e
}

// called ends a started job's call. A refused job goes back to its place, and
// its queue keeps its turn.
func (s *scheduler) called(e *entry, result Result, now time.Time) {
	q := e.queue
	q.calls--
	if s.keyCalls[q.keyOnChannel()]--; s.keyCalls[q.keyOnChannel()] == 0 {
		delete(s.keyCalls, q.keyOnChannel())
	}
	for limit, scope := range s.limitsOn(q.lane) {
		if limit.probe != e {
			continue
		}
		limit.probe, limit.probeUntil = nil, now
		if result.Sent {
			limit.accepted(now)
		}
		if result.RetryAfter == 0 && scope != q.lane {
			s.endTurn(q.key, scope)
		}
		if limit.streak >= healthyStreak && !limit.pausedUntil.After(now) {
			delete(s.limits, scope)
		}
	}
	switch {
	case result.RetryAfter > 0:
		s.pause(result.Limited, now.Add(result.RetryAfter))
		q.streak, e.refused = 0, true
		q.insert(e, e.Order)
		limit := s.limits[result.Limited]
		s.countRefusal(e, limit)
		// It cannot start again until its refusal is stored, and others must not take its turn.
		limit.probe, limit.probeUntil = e, limit.pausedUntil.Add(probeTimeout)
	case result.Sent:
		q.streak, q.turn = q.streak+1, s.nextTurn()
	default:
		q.streak, q.turn = 0, s.nextTurn()
	}
	s.dropIfIdle(q)
}

func (l *rateLimit) accepted(now time.Time) {
	l.streak++
	if e := l.suspect; e != nil {
		e.demotedFor = min(max(4*e.demotedFor, minDemotion), maxDemotion)
		e.demotedUntil, l.suspect = now.Add(e.demotedFor), nil
	}
}

// endTurn sends all of a key's queues within scope to the end of the line, so that
// a key with many destinations gets no more of a shared limit than a key with one.
func (s *scheduler) endTurn(key string, scope Lane) {
	var own []*queue
	for _, q := range s.queues {
		if scopes := q.lane.scopes(); q.key == key && slices.Contains(scopes[:], scope) {
			own = append(own, q)
		}
	}
	slices.SortFunc(own, func(a, b *queue) int { return cmp.Compare(a.turn, b.turn) })
	for _, q := range own {
		q.turn = s.nextTurn()
	}
}

// countRefusal counts a refusal against a job, so that one which is always refused cannot
// hold its place, and the limit, for ever.
func (s *scheduler) countRefusal(e *entry, limit *rateLimit) {
	if cleared := limit.suspect; cleared != nil && cleared != e {
		cleared.refusals, e.refusals, limit.suspect = 0, 0, nil
		s.move(cleared, cleared.queueName())
		return
	}
	if e.refusals++; e.refusals == suspectAfter {
		limit.suspect = e
		s.move(e, queueName{e.Lane, e.Key, suspected, true})
	}
}

// restoreSuspects restores the priority of the jobs whose demotion has ended.
// Each gets two tries, as the first may meet a limit that others have used up.
func (s *scheduler) restoreSuspects(now time.Time) {
	var due []*entry
	for _, q := range s.queues {
		if q.priority == suspected {
			due = append(due, q.waiting...)
		}
	}
	for _, e := range due {
		if !e.demotedUntil.IsZero() && !e.demotedUntil.After(now) {
			e.refusals, e.demotedUntil = suspectAfter-2, time.Time{}
			s.move(e, e.queueName())
		}
	}
}

func (s *scheduler) pause(scope Lane, until time.Time) {
	limit := s.limits[scope]
	if limit == nil {
		limit = &rateLimit{}
		s.limits[scope] = limit
	}
	limit.pausedUntil, limit.streak = later(limit.pausedUntil, until), 0
}

// stored ends a job whose result is in its row. It reports whether the row may
// be due again.
func (s *scheduler) stored(e *entry) (changed bool) {
	if e.refused {
		for limit := range s.limitsOn(e.Lane) {
			if limit.probe == e {
				limit.probe, limit.probeUntil = nil, time.Time{}
			}
		}
		e.started, e.refused, e.changed, e.Send = false, false, false, nil
		if name := e.queueName(); name.priority < e.queue.priority && e.refusals < suspectAfter {
			s.move(e, name) // it was raised during the call
		}
		return false
	}
	delete(s.entries, e.ID)
	return e.changed
}

// startsSoon reports whether a new job would start soon.
func (s *scheduler) startsSoon(job Job) bool {
	for range s.limitsOn(job.Lane) {
		return false
	}
	q := s.queues[job.queueName()]
	return q == nil || len(q.waiting) < 8*longQueue
}

// prune drops idle rate limits and stale in-memory sends, and returns the ids of the
// jobs that have started.
func (s *scheduler) prune(now time.Time) (started []string) {
	maps.DeleteFunc(s.limits, func(_ Lane, limit *rateLimit) bool {
		return now.Sub(later(limit.pausedUntil, limit.probeUntil)) > forgetLimitAfter
	})
	for id, e := range s.entries {
		if e.started {
			started = append(started, id)
		} else if now.Sub(e.addedAt) > inMemoryTTL {
			e.Send = nil
		}
	}
	return started
}
