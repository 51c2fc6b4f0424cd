package slack

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/handoff/handoff/bots/internal/chat"
)

func TestAnInteractionIsFinishedOnceAndInTime(t *testing.T) {
	t.Parallel()
	for name, store := range map[string]func(context.Context) chat.Response{
		"a store that ignores its deadline": func(context.Context) chat.Response { time.Sleep(time.Minute); return chat.Response{} },
		"a store that panics":               func(context.Context) chat.Response { panic("odd payload") },
	} {
		synctest.Test(t, func(t *testing.T) {
			start, finished := time.Now(), make(chan chat.Response, 2)
			func() {
				defer func() { _ = recover() }()
				storeThenFinish(t.Context(), store, func(response chat.Response) {
					if time.Since(start) < ackTimeout {
						finished <- response
					} else {
						t.Errorf("%s: finished after %s", name, time.Since(start))
					}
				})
			}()
			synctest.Wait()
			if len(finished) != 1 || !(<-finished).Failed {
				t.Errorf("%s: want one failure", name)
			}
		})
	}
}
