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
	r.queue("broken", 1, Job{Lane: room, Key: "b", Priority: Normal, Failures: failingAfter})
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
		r.pass(orderingDelay)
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

// refuses has the only job that starts refused, and lets each pause end.
func (r *rig) refuses(id string, times int) {
	r.t.Helper()
	for range times {
		r.starts(id)
		r.finish(id, Result{RetryAfter: time.Second, Limited: room})
		r.pass(time.Second)
	}
}

func (r *rig) accepts(ids ...string) {
	r.t.Helper()
	for _, id := range ids {
		r.starts(id)
		r.finish(id, accepted)
	}
}

func TestAJobThatIsAlwaysRefusedStandsAside(t *testing.T) {
	r := newRig(t)
	job := Job{Lane: room, Priority: Normal}
	r.queue("a", 5, job)
	r.refuses("a0", suspectAfter)
	r.queue("a", 1, job) // as a scan does
	r.accepts("a1")
	r.refuses("a2", 1)
	r.refuses("a0", 2) // back after a second
	r.accepts("a2")
	r.refuses("a3", 3)
	r.accepts("a3")
	r.pass(time.Second) // and then after four
	r.accepts("a0", "a4")
}

func TestALimitThatRefusesEveryJobKeepsTheirOrder(t *testing.T) {
	r := newRig(t)
	r.queue("a", 3, Job{Lane: room, Priority: Normal})
	for range 2 {
		r.refuses("a0", suspectAfter)
		r.refuses("a1", 1)
	}
	r.accepts("a0", "a1", "a2")
}

func TestAfterAnOutageAnUrgentJobDoesNotWaitForTheBacklog(t *testing.T) {
	r := newRig(t)
	r.pause(room, r.now)
	r.queue("old", 2, Job{Lane: room, Priority: Normal, Failures: failingAfter})
	r.queue("new", 2, Job{Lane: room, Priority: Normal})
	r.add(Job{ID: "code", Lane: room, Priority: Urgent, Order: 9, Failures: failingAfter}, r.now)
	r.accepts("new0", "code", "new1", "old0", "old1")
}

func TestAKeyWithManyDestinationsGetsOneTurnAtASharedLimit(t *testing.T) {
	r := newRig(t)
	r.pause(Lane{Channel: "slack", Method: "edit"}, r.now)
	for _, dm := range []string{"x", "y", "z"} {
		r.queue(dm, 2, Job{Lane: Lane{"slack", "edit", dm}, Key: "a"})
	}
	r.queue("b", 2, Job{Lane: roomEdits, Key: "b"})
	r.accepts("x0", "b0", "y0", "b1", "z0", "x1")
}

func TestADestinationThatHangsDoesNotKeepTheProbeOfASharedLimit(t *testing.T) {
	r := newRig(t)
	r.pause(Lane{Channel: "slack", Method: "edit"}, r.now)
	r.queue("hung", 3, Job{Lane: Lane{"slack", "edit", "dm"}})
	r.queue("room", 2, Job{Lane: roomEdits})
	r.starts("hung0")
	r.pass(probeTimeout)
	r.accepts("room0", "room1")
}

func TestAJobThatWasRefusedBeforeARestartKeepsItsPlace(t *testing.T) {
	r := newRig(t)
	r.add(Job{ID: "second", Lane: room, Order: 2}, r.now)
	r.add(Job{ID: "first", Lane: room, Order: 1, Wait: time.Second}, r.now)
	r.starts()
	r.pass(time.Second)
	r.accepts("first", "second")
}

func TestAJobThatIsRaisedDuringARefusedCallStaysRaised(t *testing.T) {
	r := newRig(t)
	r.queue("a", 1, Job{Lane: room, Priority: Low})
	r.starts("a0")
	r.queue("a", 1, Job{Lane: room, Priority: Urgent})
	r.finish("a0", Result{RetryAfter: time.Second, Limited: room})
	r.queue("b", 1, Job{Lane: room, Priority: Normal})
	r.pass(time.Second)
	r.accepts("a0", "b0")
}

func TestARefusedJobKeepsItsTurnWhileItsRefusalIsBeingStored(t *testing.T) {
	r := newRig(t)
	r.pause(room, r.now)
	r.queue("code", 1, Job{Lane: room, Priority: Urgent})
	r.queue("other", 1, Job{Lane: room, Priority: Normal})
	r.starts("code0")
	code := r.entries["code0"]
	r.called(code, Result{RetryAfter: time.Second, Limited: room}, r.now)
	r.pass(2 * time.Second)
	r.starts()
	r.stored(code)
	r.starts("code0")
}
