package relay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/background"
)

const (
	groupRefresh = 30 * time.Second // how soon a change shows that the platform did not announce
	groupRetry   = 5 * time.Second
	groupTimeout = 5 * time.Second
	groupMaxAge  = 10 * time.Minute // how long a list holds while it cannot be refreshed
	// groupHandover is how long a group may be empty before its requests count as unreachable.
	groupHandover = time.Minute
)

type groupKey struct{ via, id string }

// A memberList is what is known of one group.
type memberList struct {
	ids      []string
	listedAt time.Time // zero while the members are unknown
	dueAt    time.Time
	restAt   time.Time // the end of a rate limit
	changes  int       // counts announcements, to spot one that overtakes a look-up
	err      error
	// emptiedAt is when its last member left, for as long as that may be a handover.
	emptiedAt time.Time

	unshared []string               // changes to tell the other replicas of: see shareGroupChanges
	seen     map[string]models.Time // the signals that have been applied
}

// setMembers needs the roster's lock.
func (list *memberList) setMembers(ids []string, now time.Time) {
	if len(ids) > 0 {
		list.emptiedAt = time.Time{}
	} else if len(list.ids) > 0 {
		list.emptiedAt = now
	}
	list.ids = ids
}

// A roster holds what a team is built from. Its lock is never held during a look-up.
type roster struct {
	mu    sync.Mutex
	cfg   Config
	lists map[groupKey]*memberList
	due   chan struct{} // wakes followGroups
}

// configure keeps the lists that cfg still needs. It needs the lock.
func (ro *roster) configure(cfg Config) {
	lists := map[groupKey]*memberList{}
	for _, route := range cfg.Routes {
		if route.Group == nil {
			continue
		}
		key := groupKey{route.Group.Via, route.Group.ID}
		if lists[key] = ro.lists[key]; lists[key] == nil {
			lists[key] = &memberList{}
		}
	}
	ro.cfg, ro.lists = cfg, lists
	ro.wake()
}

// groups returns a map that nobody changes. Its lists need the lock.
func (ro *roster) groups() map[groupKey]*memberList {
	ro.mu.Lock()
	defer ro.mu.Unlock()
	return ro.lists
}

func (ro *roster) wake() {
	select {
	case ro.due <- struct{}{}:
	default:
	}
}

// addMembers puts each group's members on its routes, in a team that is not yet
// published. It needs the lock.
func (ro *roster) addMembers(t *team) {
	people, routes := map[string]api.Person{}, maps.Clone(t.Routes)
	maps.Copy(people, t.People)
	for name, route := range routes {
		group := route.Group
		if group == nil {
			continue
		}
		list := ro.lists[groupKey{group.Via, group.ID}]
		if list.listedAt.IsZero() {
			t.incomplete = append(t.incomplete, name)
		}
		if !list.emptiedAt.IsZero() {
			t.inHandover = append(t.inHandover, name)
		}
		route.People, route.Targets = slices.Clone(route.People), slices.Clone(route.Targets)
		for _, id := range list.ids {
			user := api.User{Via: group.Via, ID: id}
			person, known := t.names[user]
			if !known {
				person = group.Via + ":" + id
				t.names[user], people[person] = person, api.Person{group.Via: id}
			}
			if !slices.Contains(route.People, person) {
				route.People = append(route.People, person)
				route.Targets = group.AddTargets(route.Targets, person, id)
			}
		}
		routes[name] = route
	}
	t.People, t.Routes = people, routes
}

// GroupChanged takes a platform's word that a group has changed. The change counts at
// once, and the members are listed again. It does not block, and it
// ignores a group that no route has.
func (d *Desk) GroupChanged(via, group string, added, removed []string) {
	ro := &d.r.roster
	ro.mu.Lock()
	defer ro.mu.Unlock()
	list := ro.lists[groupKey{via, group}]
	if list == nil {
		return
	}
	list.unshared = append(append(list.unshared, anyChange), removed...)
	d.r.changeGroup(list, added, removed)
}

// changeGroup applies a change, and has the members listed again. It needs the roster's lock.
func (r *Relay) changeGroup(list *memberList, added, removed []string) {
	if list.listedAt.IsZero() { // only a list that has an age can expire
		added = nil
	}
	ids := slices.Compact(slices.Sorted(slices.Values(slices.Concat(list.ids, added))))
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(removed, id) })
	list.dueAt = time.Time{}
	list.changes++
	if !slices.Equal(ids, list.ids) {
		list.setMembers(ids, r.cfg.Now())
		r.publishTeam()
	}
	r.roster.wake()
}

// LoadGroups lists the members of the routes' groups that are due for it. Call it
// before taking calls, so that the first request finds them. [Relay.Run] keeps the
// lists fresh, and retries and logs what failed here.
func (r *Relay) LoadGroups(ctx context.Context, channels map[string]api.Channel) error {
	// Signals come first, so that an old one takes nobody off a list that is newer.
	err := errors.Join(r.shareGroupChanges(ctx), r.takeGroupChanges(ctx))
	lists := r.roster.groups()
	failures := make(chan error, len(lists))
	for key, list := range lists {
		go func() { failures <- r.refreshGroup(ctx, channels[key.via], key, list) }()
	}
	for range lists {
		err = errors.Join(err, <-failures)
	}
	return err
}

func (r *Relay) followGroups(ctx context.Context) {
	background.Repeat(ctx, r.log, "list the members of groups", time.Second, r.roster.due, func(ctx context.Context) error {
		return r.LoadGroups(ctx, r.channels)
	})
}

// refreshGroup returns the error of the latest look-up, even if none was due.
func (r *Relay) refreshGroup(ctx context.Context, channel api.Channel, key groupKey, list *memberList) error {
	r.roster.mu.Lock()
	defer r.roster.mu.Unlock()
	now := r.cfg.Now()
	if now.Before(list.dueAt) || now.Before(list.restAt) {
		return list.err
	}
	changes := list.changes
	r.roster.mu.Unlock()
	ids, err := listMembers(ctx, channel, key.id)
	r.roster.mu.Lock()

	if err != nil {
		err = fmt.Errorf("the %s group %s: %w", key.via, key.id, err)
	}
	_, gone := errors.AsType[api.PermanentError](err)
	switch now = r.cfg.Now(); {
	case err != nil && !gone:
		list.err, list.dueAt = err, now.Add(groupRetry)
		if limit, ok := errors.AsType[api.RateLimitError](err); ok {
			list.restAt = now.Add(limit.Wait)
		}
	case changes == list.changes: // otherwise the answer may be stale, and the list is still due
		ids = slices.Sorted(slices.Values(ids))
		changed := list.listedAt.IsZero() || !slices.Equal(ids, list.ids)
		list.setMembers(ids, now)
		list.listedAt, list.dueAt, list.err = now, now.Add(groupRefresh), err
		if changed {
			r.publishTeam()
		}
	}
	return list.err
}

func listMembers(ctx context.Context, channel api.Channel, group string) (ids []string, err error) {
	defer background.RecoverPanic(&err)
	lister, ok := channel.(api.GroupLister)
	if !ok {
		return nil, errors.New("no channel of that name lists groups")
	}
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	if ids, err = lister.Members(ctx, group); err != nil {
		return nil, err
	}
	return ids, nil
}
