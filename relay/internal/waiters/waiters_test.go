package waiters

import (
	"slices"
	"testing"
)

func TestWakeReachesOnlyItsRequestsWaiters(t *testing.T) {
	t.Parallel()
	r := New[int]()
	first, second, other := r.Add("a", "key", 9), r.Add("a", "key", 9), r.Add("b", "key", 9)
	state := new(1)
	r.Wake("a", state)
	if <-first.Changed() != state || <-second.Changed() != state {
		t.Error("a waiter did not get the shared state")
	}
	if len(other.Changed()) != 0 {
		t.Error("another request's waiter was woken")
	}
}

func TestTwoUnreadChangesAskForARead(t *testing.T) {
	t.Parallel()
	r := New[int]()
	w := r.Add("a", "key", 1)
	r.Wake("a", new(2))
	r.Wake("a", new(1))
	if got := <-w.Changed(); got != nil {
		t.Errorf("got state %d, want nil", *got)
	}
}

func TestTheLimitIsPerCallerAndFreedByRemove(t *testing.T) {
	t.Parallel()
	r := New[int]()
	w := r.Add("a", "key", 1)
	if r.Add("b", "key", 1) != nil {
		t.Error("a caller went past its limit")
	}
	if r.Add("b", "other key", 1) == nil {
		t.Error("one caller's waiters counted against another")
	}
	w.Remove()
	if ids := r.RequestIDs(); !slices.Equal(ids, []string{"b"}) {
		t.Errorf("requests with waiters = %v, want [b]", ids)
	}
	if r.Add("a", "key", 1) == nil {
		t.Error("a removed waiter still counted")
	}
}

func TestOnlyTheNewestsRemovalPromotesTheNext(t *testing.T) {
	t.Parallel()
	r := New[int]()
	oldest, middle, newest := r.Add("a", "key", 9), r.Add("a", "key", 9), r.Add("a", "key", 9)
	middle.Remove()
	if oldest.IsNewest() || len(oldest.Promoted()) != 0 || !newest.IsNewest() {
		t.Error("the oldest was promoted past the newest")
	}
	newest.Remove()
	if !oldest.IsNewest() || len(oldest.Promoted()) != 1 {
		t.Error("the last waiter was not promoted")
	}
	oldest.Remove()
	if len(r.byRequest)+len(r.byCaller) != 0 {
		t.Errorf("left behind: %v, %v", r.byRequest, r.byCaller)
	}
}

func TestDrainCanBeRepeated(t *testing.T) {
	t.Parallel()
	r := New[int]()
	r.Drain()
	r.Drain()
	select {
	case <-r.Drained():
	default:
		t.Error("the registry is not drained")
	}
}
