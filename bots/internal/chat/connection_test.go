package chat

import (
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestStateLogsEachChangeOnce(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	s := NewState(slog.New(slog.NewTextHandler(&out, nil)))
	s.Up()
	s.Down("refused")
	s.Down("refused")
	if connected, detail := s.Get(); connected || detail != "refused" {
		t.Errorf("Get() = %v, %q", connected, detail)
	}
	if lines := strings.Count(out.String(), "\n"); lines != 2 {
		t.Errorf("logged %d lines, want 2:\n%s", lines, &out)
	}
}

func TestBackoffStartsAtOnceThenDoubles(t *testing.T) {
	t.Parallel()
	b := Backoff{Min: time.Second, Max: 5 * time.Second}
	for range 2 {
		for i, seconds := range []int{0, 1, 2, 4, 5, 5} {
			if got, most := b.Next(), time.Duration(seconds)*time.Second; got > most || got < most/2 {
				t.Errorf("wait %d is %v, want %v to %v", i, got, most/2, most)
			}
		}
		b.Reset()
	}
}

func TestRunnerKeepsOrderWithinItsLimit(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := NewRunner(4, slog.New(slog.DiscardHandler))
		release := make(chan struct{})
		var got []string
		r.Go("a", func() { <-release; got = append(got, "first") })
		r.Go("a", func() { panic("odd payload") })
		r.Go("a", func() { got = append(got, "second") })
		r.Go("b", func() { got = append(got, "other key") })
		synctest.Wait()
		r.Go("a", func() { got = append(got, "third") })
		if r.Go("c", func() {}) {
			t.Error("a full Runner took an event")
		}
		close(release)
		r.Close()
		if want := []string{"other key", "first", "second", "third"}; !slices.Equal(got, want) {
			t.Errorf("ran %q, want %q", got, want)
		}
		if r.Go("a", func() {}) {
			t.Error("a closed Runner took an event")
		}
	})
}

func TestClockTakesNoDelayForDrift(t *testing.T) {
	t.Parallel()
	from := time.Unix(1800000000, 0)
	for offset, drift := range map[time.Duration]time.Duration{-time.Minute: -time.Minute, time.Second: 0, time.Minute: 58 * time.Second} {
		var c Clock
		c.Learn(from.Add(offset), from, from.Add(2*time.Second))
		if got := from.Sub(c.Local(from)); got != drift {
			t.Errorf("a timestamp %s into a call of 2s gave a drift of %s, want %s", offset, got, drift)
		}
	}
}
