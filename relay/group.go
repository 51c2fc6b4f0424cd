package relay

import "sync"

const maxGroup = 32

// A grouper lets writes that come at the same moment share a transaction. What
// arrives under a name while one group is being stored makes up the next, so
// nobody waits for a group to fill, and a lone caller loses nothing.
type grouper[Item any] struct {
	mu      sync.Mutex
	waiting map[string][]Item // a name is present while one of its groups is being stored
}

// add has store called with a group that holds item. It returns either after
// that or before, so store has to tell each item's caller when it is done.
func (g *grouper[Item]) add(name string, item Item, store func([]Item)) {
	g.mu.Lock()
	waiting, busy := g.waiting[name]
	if busy {
		g.waiting[name] = append(waiting, item)
		g.mu.Unlock()
		return
	}
	if g.waiting == nil {
		g.waiting = map[string][]Item{}
	}
	g.waiting[name] = nil
	g.mu.Unlock()

	store([]Item{item})
	if group := g.next(name); group != nil {
		go func() {
			for ; group != nil; group = g.next(name) {
				store(group)
			}
		}()
	}
}

// next takes a name's next group. If there is none, the name is free again.
func (g *grouper[Item]) next(name string) []Item {
	g.mu.Lock()
	defer g.mu.Unlock()
	waiting := g.waiting[name]
	if len(waiting) == 0 {
		delete(g.waiting, name)
		return nil
	}
	n := min(len(waiting), maxGroup)
	g.waiting[name] = waiting[n:]
	return waiting[:n:n]
}
