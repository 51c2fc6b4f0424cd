package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
)

// A tx is one transaction. To rule out deadlocks on Postgres, every transaction
// takes its locks in this order: event claim, key, counters, requests, and then
// the rows that belong to those requests.
type tx struct {
	*store.Tx
	r   *Relay
	now models.Time
	// keyStoppedAt is the StoppedAt of the key that lockKey has locked.
	keyStoppedAt models.Time
}

// write runs fn in a transaction. As with [store.Write], fn must be safe to run twice.
func (r *Relay) write(ctx context.Context, fn func(*tx) error) error {
	err := store.Write(ctx, r.db, func(t *store.Tx) error { return fn(&tx{Tx: t, r: r, now: r.now()}) })
	if store.Unwritable(err) {
		r.health.Record(err)
	}
	return err
}

// A grouper lets writes that would queue for one lock share a transaction.
type grouper[Item any] struct{ group store.Grouper[Item] }

// write runs fn on item and on whatever else is waiting under name. A refusal is
// returned to all of them.
func (g *grouper[Item]) write(ctx context.Context, r *Relay, name string, item Item, fn func(*tx, []Item) error) error {
	commit := func(ctx context.Context, items []Item) error {
		return r.write(ctx, func(t *tx) error { return fn(t, items) })
	}
	return g.group.Write(ctx, name, item, commit, func(err error) bool { return codeOf(err) != "" })
}
