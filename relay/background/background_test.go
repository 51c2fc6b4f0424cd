package background_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/handoff/handoff/relay/background"
)

func TestRepeatLogsAnOutageInTwoLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var log strings.Builder
		wake, start, steps := make(chan struct{}, 1), time.Now(), 0
		wake <- struct{}{}
		background.Repeat(ctx, slog.New(slog.NewTextHandler(&log, nil)), "sweep", time.Second, wake, func(context.Context) error {
			switch steps++; steps {
			case 4:
				return nil
			case 5:
				cancel() // an error during shutdown is not logged
			}
			return errors.New("down")
		})
		// One step is immediate and one follows the wake-up, so three wait for a tick.
		if took := time.Since(start); took != 3*time.Second {
			t.Errorf("five steps took %v", took)
		}
		lines := strings.Split(strings.TrimSpace(log.String()), "\n")
		if len(lines) != 2 || !strings.Contains(lines[0], "cannot sweep") || !strings.Contains(lines[1], "can sweep again") {
			t.Errorf("logged %q", lines)
		}
	})
}

func TestAPanicBecomesAnErrorWithItsStack(t *testing.T) {
	err := func() (err error) {
		defer background.RecoverPanic(&err)
		panic("bug")
	}()
	if err == nil || !strings.HasPrefix(err.Error(), "panic: bug") || !strings.Contains(err.Error(), t.Name()) {
		t.Errorf("got %v", err)
	}
}

func TestSleepEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		first, second := background.Sleep(ctx, time.Minute), background.Sleep(ctx, time.Minute)
		if slept := time.Since(start); !first || second || slept != 90*time.Second {
			t.Errorf("got %v and %v after %v, want true and false after 90 s", first, second, slept)
		}
	})
}
