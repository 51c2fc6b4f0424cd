package client

import (
	"context"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// Retire cancels prompts that were answered at the agent's terminal. It makes one short
// try, because the agent is blocked meanwhile, and a prompt that is left open expires anyway.
func (c *Client) Retire(ctx context.Context, retirement api.Retirement) error {
	ctx, cancel := context.WithTimeout(ctx, cancelTimeout)
	defer cancel()
	_, err := post[api.Retired](ctx, c, "/api/tool-calls/retire", retirement)
	return err
}

// AskAtStop is [Client.Ask] for the question of a session that has stopped. It
// comes back cancelled after an [api.Retirement] of that session with Stops.
func (c *Client) AskAtStop(ctx context.Context, session string, ask api.Ask, ttl time.Duration) (api.Result, error) {
	ask.IdempotencyKey, ask.WithdrawIfGone = api.StopKey(session), true
	return c.Ask(ctx, ask, ttl, nil)
}

// EndRun reports that an agent has ended. It tries once, as a second try could tell
// people twice.
func (c *Client) EndRun(ctx context.Context, end api.RunEnd) (api.Notified, error) {
	return c.notify(ctx, "/api/runs/end", end)
}
