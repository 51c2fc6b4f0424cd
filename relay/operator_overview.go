package relay

import "context"

// These let the pages, which hold only an Operator, do what the commands do.

// Keys is [Relay.Keys].
func (o *Operator) Keys(ctx context.Context) ([]Key, error) { return o.r.Keys(ctx) }

// PauseKey is [Relay.PauseKey].
func (o *Operator) PauseKey(ctx context.Context, name string) error { return o.r.PauseKey(ctx, name) }

// ResumeKey is [Relay.ResumeKey].
func (o *Operator) ResumeKey(ctx context.Context, name string) error { return o.r.ResumeKey(ctx, name) }

// Backlog is [Relay.Backlog].
func (o *Operator) Backlog(ctx context.Context) (Backlog, error) { return o.r.Backlog(ctx) }
