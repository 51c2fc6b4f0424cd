package models

import (
	"testing"
	"time"
)

func TestIDsSortByTimeWithinAMillisecond(t *testing.T) {
	t.Parallel()
	at := time.Date(2026, 1, 31, 9, 30, 0, 0, time.UTC)
	last := FirstID(At(at))
	for range 2500 {
		id := NewID(at, 14)
		if id <= last || len(id) != 24 {
			t.Fatalf("%q follows %q", id, last)
		}
		last, at = id, at.Add(time.Microsecond)
	}
}
