package chat

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/relay"
)

// earlierTimeout leaves time to store a click and answer it within a platform's 3 s.
const earlierTimeout = 1500 * time.Millisecond

const stillReading = "Nothing was changed, as earlier replies to this request are still being read. Please try again in a moment."

// After returns a Handler that, unless the bot is upToDate with typed messages,
// calls takeEarlier before a click or a form that agrees to a request. If that
// fails, the person is asked to try again.
func (h Handler) After(upToDate func() bool, takeEarlier func(ctx context.Context, requestID string) error) *Handler {
	h.upToDate, h.takeEarlier = upToDate, takeEarlier
	return &h
}

func (h Handler) actInTurn(ctx context.Context, e relay.Event, in relay.Input) (Response, relay.Code) {
	if h.upToDate == nil || !in.Agrees() || h.upToDate() {
		return h.act(ctx, e, in)
	}
	m, err := h.Desk.View(ctx, e.User, e.DeliveryID)
	if unlessRefusal(err) != nil {
		return h.explain(ctx, e, err)
	}
	if m.Request.Status == relay.StatusPending {
		limited, cancel := context.WithTimeout(ctx, earlierTimeout)
		defer cancel()
		if err := h.takeEarlier(limited, m.Request.ID); err != nil {
			h.Log.WarnContext(ctx, "turned a click away, as earlier replies could not be read", "request_id", m.Request.ID, "error", err)
			return Response{Failed: true, Text: stillReading}, ""
		}
	}
	return h.act(ctx, e, in)
}

// AgreesTo returns the pending request that a typed message would let go on, if
// any. The bot takes that request's missed replies before the message.
func (h Handler) AgreesTo(ctx context.Context, t relay.Typed, said Said) (requestID string, err error) {
	m, err := h.Desk.Locate(ctx, t)
	if err != nil {
		return "", unlessRefusal(err)
	}
	if in, ok := parse(m.Request, said); ok && in.Agrees() && m.Request.Status == relay.StatusPending {
		return m.Request.ID, nil
	}
	return "", nil
}

// Pending lists the prompts under which a missed reply could count.
func (h Handler) Pending(ctx context.Context, via string) ([]relay.Prompt, error) {
	prompts, err := h.Desk.Pending(ctx, via)
	return slices.DeleteFunc(prompts, func(p relay.Prompt) bool { return !p.TypedReplies }), err
}

func unlessRefusal(err error) error {
	if _, refused := errors.AsType[*relay.Error](err); refused {
		return nil
	}
	return err
}
