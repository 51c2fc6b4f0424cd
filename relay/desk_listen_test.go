package relay_test

import (
	"context"
	"path"
	"sync/atomic"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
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
		w.chat.setHook(func(ctx context.Context, verb string, _ relay.Message) error {
			if verb == "post" && tries.Add(1) == 1 {
				select {
				case <-ctx.Done():
				case <-t.Context().Done():
				}
			}
			return nil
		})
		agent := w.agent("default")
		must(agent.Ask(t.Context(), relay.Ask{Kind: relay.KindApproval, Task: "Deploy"}))
		eventually(t, "the first try", func() bool { return tries.Load() == 1 })
		asked := time.Now()

		// The other replica's clock runs ahead, so to it the first has stopped renewing its lease.
		other := *w
		other.cfg.Now = func() time.Time { return time.Now().Add(time.Minute) }
		r, bot := other.open(), &listener{}
		r.Desk().Listen(t.Context(), "chat", bot, func() {
			ctx, stop := context.WithCancel(t.Context())
			stopped := make(chan error)
			go func() { stopped <- r.Run(ctx, map[string]relay.Channel{"chat": w.chat}) }()
			defer func() { stop(); check(<-stopped) }()
			eventually(t, "word to the bot", func() bool { since := bot.since.Load(); return since != nil && since.Before(asked) })
		})
	})
}

func TestALateNoIsReportedOnceAndOnlyAfterConsent(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		for first, notices := range map[relay.Action]int{relay.ActionApprove: 2, relay.ActionDeny: 0} {
			id, m := w.ask(agent, relay.Ask{})
			w.recorded(agent, id)
			check(w.Desk().AnswerLink(t.Context(), path.Base(m.Link), relay.Input{Action: first}))
			for range 2 {
				refused(t, w.Desk().AnswerLink(t.Context(), path.Base(m.Link), deny), relay.Conflict, "already")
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
