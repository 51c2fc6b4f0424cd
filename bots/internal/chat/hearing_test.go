package chat

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"
)

// connected returns a hearing that is alone, and has a first round to read.
func connected() *hearing {
	h := newHearing(NewState(slog.New(slog.DiscardHandler)))
	h.Alone(time.Now().AddDate(1, 0, 0))
	h.state.Up()
	return h
}

func TestCatchUpCoalescesAndRetries(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		h, runs := connected(), make(chan struct{}, 10)
		h.noteGap()
		go h.catchUp(t.Context(), h.state.log, func(context.Context, int, time.Time) error {
			runs <- struct{}{}
			switch len(runs) {
			case 1:
				return errors.New("database is down")
			case 2:
				panic("odd payload")
			}
			return nil
		})
		synctest.Wait()
		if !h.Behind() {
			t.Error("two failures passed for having caught up")
		}
		time.Sleep(time.Hour)
		if h.Behind() || len(runs) != 3 {
			t.Errorf("ran %d times and behind is %t, want two failures and one success", len(runs), h.Behind())
		}
	})
}

func TestABotIsSureOnlyWhileNothingCanHaveBeenMissed(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		h, finish := connected(), make(chan error)
		go h.catchUp(t.Context(), h.state.log, func(context.Context, int, time.Time) error { return <-finish })
		read := func() { finish <- nil }
		for _, step := range []struct {
			name        string
			do          func()
			sure, fresh bool
		}{
			{"just connected", func() {}, false, true},
			{"a gap during the reading", func() { h.noteGap(); read() }, false, true},
			{"caught up", read, true, false},
			{"frozen", func() { time.Sleep(2 * frozenAfter) }, false, true},
			{"thawed", h.tick, false, true},
			{"caught up after that", read, true, false},
			{"disconnected", func() { h.state.Down("dropped") }, false, true},
			{"reconnected", h.state.Up, false, true},
			{"out of patience", func() { go h.watch(t.Context()); time.Sleep(2 * patience) }, false, false},
			{"caught up at last", read, true, false},
			{"a replica has left", func() { h.Recheck(time.Now()) }, false, false},
			{"its replies are read", read, true, false},
			{"there may be a replica", func() { h.Alone(time.Now()) }, false, false},
		} {
			synctest.Wait()
			step.do()
			synctest.Wait()
			if sure, fresh := h.hasHeard(""), h.hasFreshGap(""); sure != step.sure || fresh != step.fresh {
				t.Errorf("%s: sure is %t and a fresh gap %t, want %t and %t", step.name, sure, fresh, step.sure, step.fresh)
			}
		}
	})
}
