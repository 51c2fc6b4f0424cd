package hook

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

// An interruptibleRelay fails a notice whose context has ended, as the real client does.
type interruptibleRelay struct {
	Relay
	told int
}

func (r *interruptibleRelay) Notify(ctx context.Context, _ api.Notice) (api.Notified, error) {
	if ctx.Err() == nil {
		r.told++
	}
	return api.Notified{}, ctx.Err()
}

func TestAFailureIsReportedDespiteASignal(t *testing.T) {
	ctx, signal := context.WithCancel(t.Context())
	signal()
	r := &interruptibleRelay{}
	h := Hook{Agent: "claude", OnStop: "notify", Connect: func() (Relay, error) { return r, nil }}
	if code, err := h.Run(ctx, strings.NewReader(`{"hook_event_name":"StopFailure","error":"overloaded"}`), io.Discard); code != 0 || err != nil || r.told != 1 {
		t.Errorf("sent %d notices, and exited %d with the error %v", r.told, code, err)
	}
}
