package relay

import (
	"context"
	"errors"
	"slices"
	"sync"
)

const maxGroup = 64

// A grouper lets writes that would queue for one lock share a transaction. What
// arrives under a name while one group is being stored makes up the next, so
// nobody waits for a group to fill, and a lone caller loses nothing.
type grouper[Item any] struct {
	mu      sync.Mutex
	waiting map[string][]member[Item] // a name is present while one of its groups is being stored
}

type member[Item any] struct {
	ctx    context.Context
	item   Item
	stored chan groupResult
}

type groupResult struct {
	err        error
	retryAlone bool
}

// write stores item with whatever else is waiting under name. A refusal is the
// whole group's. After a fault each member tries again alone, so that only the
// one that caused it fails. Calls with one name must pass stores that do the same.
func (g *grouper[Item]) write(ctx context.Context, r *Relay, name string, item Item, store func(*tx, []Item) error) error {
	commit := func(ctx context.Context, items []Item) error {
		return r.write(ctx, func(t *tx) error { return store(t, items) })
	}
	m := member[Item]{ctx, item, make(chan groupResult, 1)}
	if first := g.join(name, m); first {
		err := commit(ctx, []Item{item})
		if group := g.next(name); group != nil {
			go g.serve(name, group, commit)
		}
		return err
	}
	select {
	case result := <-m.stored:
		if result.retryAlone {
			return commit(ctx, []Item{item})
		}
		return result.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *grouper[Item]) join(name string, m member[Item]) (first bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.waiting == nil {
		g.waiting = map[string][]member[Item]{}
	}
	waiting, busy := g.waiting[name]
	if busy {
		waiting = append(waiting, m)
	}
	g.waiting[name] = waiting
	return !busy
}

// next takes a name's next group. If there is none, the name is free again.
func (g *grouper[Item]) next(name string) []member[Item] {
	g.mu.Lock()
	defer g.mu.Unlock()
	waiting := slices.DeleteFunc(g.waiting[name], func(m member[Item]) bool { return m.ctx.Err() != nil })
	if len(waiting) == 0 {
		delete(g.waiting, name)
		return nil
	}
	n := min(len(waiting), maxGroup)
	g.waiting[name] = waiting[n:]
	return waiting[:n:n]
}

func (g *grouper[Item]) serve(name string, group []member[Item], commit func(context.Context, []Item) error) {
	for ; group != nil; group = g.next(name) {
		items := make([]Item, len(group))
		for i, m := range group {
			items[i] = m.item
		}
		err := commit(context.Background(), items) // no one member may call it off
		// A database that does not answer is no member's fault.
		retryAlone := len(group) > 1 && err != nil && codeOf(err) == "" && !errors.Is(err, context.DeadlineExceeded)
		for _, m := range group {
			m.stored <- groupResult{err, retryAlone}
		}
	}
}
