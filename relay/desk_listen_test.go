package relay_test

import (
	"context"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// A listener is a bot that has heard everything, and notes how far back it is told to look.
type listener struct{ since atomic.Pointer[time.Time] }

func (*listener) Sure() bool                                        { return true }
func (*listener) TakeEarlier(context.Context, string, string) error { return nil }
func (*listener) Alone(time.Time)                                   {}

func (l *listener) Recheck(since time.Time) {
	if earliest := l.since.Load(); earliest == nil || since.Before(*earliest) {
		l.since.Store(&since)
	}
}

func TestAPostThatWasCutShortHasTheBotLookForItsCopy(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		var tries atomic.Int32
		w.chat.setHook(func(ctx context.Context, verb string, _ api.Message) error {
			if verb == "post" && tries.Add(1) == 1 {
				select {
				case <-ctx.Done():
				case <-t.Context().Done():
				}
			}
			return nil
		})
		agent := w.agent("default")
		must(agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"}))
		eventually(t, "the first try", func() bool { return tries.Load() == 1 })
		asked := time.Now()

		// The other replica's clock runs ahead, so to it the first has stopped renewing its lease.
		other := *w
		other.cfg.Now = func() time.Time { return time.Now().Add(time.Minute) }
		r, bot := other.open(), &listener{}
		r.Desk().Listen(t.Context(), "chat", bot, func() {
			ctx, stop := context.WithCancel(t.Context())
			stopped := make(chan error)
			go func() { stopped <- r.Run(ctx, map[string]api.Channel{"chat": w.chat}) }()
			defer func() { stop(); check(<-stopped) }()
			eventually(t, "word to the bot", func() bool { since := bot.since.Load(); return since != nil && since.Before(asked) })
		})
	})
}

func TestALateNoIsReportedOnceAndOnlyAfterConsent(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		for first, notices := range map[api.Action]int{api.ActionApprove: 2, api.ActionDeny: 0} {
			id, m := w.ask(agent, api.Ask{})
			w.recorded(agent, id)
			check(w.Desk().AnswerLink(t.Context(), path.Base(m.Link), api.Input{Action: first}))
			for range 2 {
				refused(t, w.Desk().AnswerLink(t.Context(), path.Base(m.Link), deny), api.Conflict, "already")
			}
			w.settle()
			sent := w.chat.sent("notify", id)
			equal(t, "the notices after "+string(first), len(sent), notices)
			for _, notice := range sent {
				equal(t, "from the relay", notice.FromRelay, true)
			}
		}
	})
}
