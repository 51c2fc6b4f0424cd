package store

import (
	"context"
	"errors"
	"slices"
	"sync"
)

const maxGroup = 64

// A Grouper lets writes that would queue for one lock share a transaction. What
// arrives under a name while one group is being stored makes up the next, so
// nobody waits for a group to fill, and a single caller is not delayed.
type Grouper[Item any] struct {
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

// Write commits item together with whatever else is waiting under name. Calls
// with the same name must pass functions that do the same thing.
//
// An error that isRefusal accepts is returned to the whole group. After any other,
// each member tries again alone, so that only the one that caused it fails.
func (g *Grouper[Item]) Write(ctx context.Context, name string, item Item, commit func(context.Context, []Item) error, isRefusal func(error) bool) error {
	m := member[Item]{ctx, item, make(chan groupResult, 1)}
	if first := g.join(name, m); first {
		err := commit(ctx, []Item{item})
		if group := g.next(name); group != nil {
			go g.serve(name, group, commit, isRefusal)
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

func (g *Grouper[Item]) join(name string, m member[Item]) (first bool) {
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
func (g *Grouper[Item]) next(name string) []member[Item] {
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

func (g *Grouper[Item]) serve(name string, group []member[Item], commit func(context.Context, []Item) error, isRefusal func(error) bool) {
	for ; group != nil; group = g.next(name) {
		items := make([]Item, len(group))
		for i, m := range group {
			items[i] = m.item
		}
		err := commit(context.Background(), items) // one member must not cancel the others
		// A timeout is not caused by any one member, so retrying alone would not help.
		retryAlone := len(group) > 1 && err != nil && !isRefusal(err) && !errors.Is(err, context.DeadlineExceeded)
		for _, m := range group {
			m.stored <- groupResult{err, retryAlone}
		}
	}
}
