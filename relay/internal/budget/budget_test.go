package budget

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestACallerGetsOnlyItsShareAndAllOnlyTheTotal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(3, 2)
		acquire := func(caller string, n int64, want bool) *Reservation {
			t.Helper()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			reservation, err := b.Acquire(ctx, caller, n)
			if (err == nil) != want {
				t.Fatalf("%d for %s: %v", n, caller, err)
			}
			return reservation
		}
		first := acquire("a", 2, true)
		acquire("a", 1, false)
		second := acquire("b", 1, true)
		acquire("b", 1, false)

		time.AfterFunc(time.Millisecond, first.Release)
		acquire("b", 1, true).Release() // the failed attempt kept none of b's share
		second.Release()
		if len(b.shares) != 0 {
			t.Errorf("%d idle callers are remembered", len(b.shares))
		}
	})
}
