package outbox

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

var (
	room      = Lane{"slack", "post", "room"}
	roomEdits = Lane{"slack", "edit", "room"}
	accepted  = Result{Sent: true}
)

// A rig runs a scheduler on a clock that the test moves.
type rig struct {
	*scheduler
	t   *testing.T
	now time.Time
}

func newRig(t *testing.T) *rig { return &rig{newScheduler(), t, time.Unix(1e9, 0)} }

// queue adds n jobs, named prefix0, prefix1 and so on, in that order.
func (r *rig) queue(prefix string, n int, job Job) {
	for i := range n {
		job.ID, job.Order = fmt.Sprint(prefix, i), int64(i)
		r.add(job, r.now)
	}
}

// starts fails the test unless exactly these jobs start now.
func (r *rig) starts(want ...string) {
	r.t.Helper()
	started, _ := r.start(r.now)
	var got []string
	for _, e := range started {
		got = append(got, e.ID)
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("started %v, want %v", got, want)
	}
}

func (r *rig) finish(id string, result Result) {
	e := r.entries[id]
	r.called(e, result, r.now)
	r.stored(e)
}

func (r *rig) pass(d time.Duration) { r.now = r.now.Add(d) }

func TestUnderALimitUrgentJobsGoFirstAndKeysTakeTurns(t *testing.T) {
	r := newRig(t)
	r.queue("a", 3, Job{Lane: room, Key: "a", Priority: Normal})
	r.starts("a0")
	r.finish("a0", Result{RetryAfter: time.Second, Limited: room})
	r.queue("b", 2, Job{Lane: room, Key: "b", Priority: Normal})
	r.queue("broken", 1, Job{Lane: room, Key: "b", Priority: Urgent, Failures: failingAfter})
	r.queue("code", 1, Job{Lane: room, Key: "a", Priority: Urgent})
	r.starts()
	r.pass(time.Second)
	for _, id := range []string{"code0", "a0", "b0", "a1", "b1", "a2", "broken0"} {
		r.starts(id)
		r.finish(id, accepted)
	}
	r.starts()
}

func TestARefusedJobKeepsItsTurnAndItsPlace(t *testing.T) {
	r := newRig(t)
	r.pause(room, r.now)
	r.queue("a", 2, Job{Lane: room, Key: "a"})
	r.queue("b", 1, Job{Lane: room, Key: "b"})
	for range 3 {
		r.starts("a0")
		r.finish("a0", Result{RetryAfter: time.Second, Limited: room})
		if _, again := r.start(r.now); !again.Equal(r.now.Add(time.Second)) {
			t.Fatalf("the next try is in %s, want 1s", again.Sub(r.now))
		}
		r.pass(time.Second)
	}
}

func TestALimitPausesOnlyItsScope(t *testing.T) {
	lanes := []Lane{roomEdits, {"slack", "edit", "dm"}, room, {"discord", "edit", "room"}}
	for paused, scope := range []Lane{roomEdits, {Channel: "slack", Method: "edit"}, {Channel: "slack"}} {
		r := newRig(t)
		r.queue("refused", 1, Job{Lane: roomEdits})
		r.starts("refused0")
		r.finish("refused0", Result{RetryAfter: time.Minute, Limited: scope})
		var want []string
		for i, lane := range lanes {
			r.add(Job{ID: fmt.Sprint(lane), Lane: lane}, r.now)
			if i > paused {
				want = append(want, fmt.Sprint(lane))
			}
		}
		r.starts(want...)
	}
}

func TestAProbeThatHangsIsReplaced(t *testing.T) {
	r := newRig(t)
	r.pause(room, r.now)
	r.queue("a", 2, Job{Lane: room})
	r.starts("a0")
	r.pass(probeTimeout - time.Millisecond)
	r.starts()
	r.pass(time.Millisecond)
	r.starts("a1")
}

func TestALongQueueSpeedsUpOnceItsCallsAreAccepted(t *testing.T) {
	r := newRig(t)
	r.pause(room, r.now)
	r.queue("a", 100, Job{Lane: room})
	for i := range healthyStreak {
		r.starts(fmt.Sprint("a", i))
		r.finish(fmt.Sprint("a", i), accepted)
	}
	if started, _ := r.start(r.now); len(started) != maxQueueCalls {
		t.Errorf("%d calls started together, want %d", len(started), maxQueueCalls)
	}
}

func TestDestinationsThatHangLeaveRoomForTheRest(t *testing.T) {
	r := newRig(t)
	const hung = 40
	for i := range hung {
		name := fmt.Sprint("dm", i, "-")
		r.queue(name, 100, Job{Lane: Lane{"slack", "post", name}, Key: "a"})
	}
	calls := 0
	for range 100 {
		started, _ := r.start(r.now)
		calls += len(started)
		r.pass(headStart)
	}
	if calls != busyKeyCalls {
		t.Errorf("%d calls hang, want %d", calls, busyKeyCalls)
	}
	r.queue("room", 1, Job{Lane: room, Key: "a"})
	r.queue("discord", 1, Job{Lane: Lane{"discord", "post", "dm"}, Key: "a"})
	r.starts("room0", "discord0")
}

func TestAddingAWaitingJobAgainCanOnlyRaiseIt(t *testing.T) {
	r := newRig(t)
	r.pause(roomEdits, r.now)
	r.queue("a", 3, Job{Lane: roomEdits, Priority: Low})
	r.add(Job{ID: "a2", Lane: roomEdits, Priority: Normal}, r.now)
	r.add(Job{ID: "a2", Lane: roomEdits, Priority: Low, Order: 2}, r.now)
	for _, id := range []string{"a2", "a0", "a1"} {
		r.starts(id)
		r.finish(id, accepted)
	}
	r.starts()
}
