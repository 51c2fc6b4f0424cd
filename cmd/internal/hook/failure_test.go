package hook

import (
	"context"
	"testing"

	"github.com/handoff/handoff/relay"
)

// An interruptibleRelay fails a notice whose context has ended, as the real client does.
type interruptibleRelay struct {
	Relay
	told int
}

func (r *interruptibleRelay) Notify(ctx context.Context, _ relay.Notice) (relay.Notified, error) {
	if ctx.Err() == nil {
		r.told++
	}
	return relay.Notified{}, ctx.Err()
}

func TestAFailureIsReportedDespiteASignal(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	signal()
	r := &interruptibleRelay{}
	h := Hook{OnStop: "notify", Connect: func() (Relay, error) { return r, nil }}
	if _, err := h.handle(ctx, claude{}, Event{Kind: Failure, Message: "overloaded"}); err != nil || r.told != 1 {
		t.Errorf("sent %d notices, with the error %v", r.told, err)
	}
}
