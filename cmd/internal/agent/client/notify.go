package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/handoff/handoff/relay/api"
)

// Notify hands a notice to the relay. It tries once, as a second try could tell people
// twice.
func (c *Client) Notify(ctx context.Context, notice api.Notice) (api.Notified, error) {
	return c.notify(ctx, "/api/run/notify_human", notice)
}

func (c *Client) notify(ctx context.Context, path string, arguments any) (api.Notified, error) {
	ctx, cancel := context.WithTimeout(ctx, c.startTimeout)
	defer cancel()
	result, err := post[api.Notified](ctx, c, path, arguments)
	if _, down := errors.AsType[outage](err); down {
		return result, fmt.Errorf("cannot reach the relay at %s: %w; check HANDOFF_URL, and that the relay is running", c.URL, err)
	}
	if err == nil && result.Next == "" {
		err = c.stranger("something other than a result")
	}
	if err == nil && !result.Queued() {
		result.Next = c.blameMissingKey(result.Next)
	}
	return result, err
}
