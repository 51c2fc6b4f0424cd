package team

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/background"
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

// GroupChanged applies a change that the platform has announced to this process.
func (ro *Roster) GroupChanged(via, group string, added, removed []string) {
	ro.mu.Lock()
	defer ro.mu.Unlock()
	list := ro.lists[groupKey{via, group}]
	if list == nil {
		return
	}
	list.unshared = append(append(list.unshared, anyChange), removed...)
	ro.changeGroup(list, added, removed)
}

// changeGroup applies a change, and has the members listed again. It needs the roster's lock.
func (ro *Roster) changeGroup(list *memberList, added, removed []string) {
	if list.listedAt.IsZero() { // only a list that has an age can expire
		added = nil
	}
	ids := slices.Compact(slices.Sorted(slices.Values(slices.Concat(list.ids, added))))
	ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(removed, id) })
	list.dueAt = time.Time{}
	list.changes++
	if !slices.Equal(ids, list.ids) {
		list.setMembers(ids, ro.now())
		ro.publish()
	}
	ro.wake()
}

// LoadGroups shares and takes the news of changes, and lists the groups that are due for it.
func (ro *Roster) LoadGroups(ctx context.Context, channels map[string]api.Channel) error {
	// Signals come first, so that an old one takes nobody off a list that is newer.
	err := errors.Join(ro.shareGroupChanges(ctx), ro.TakeGroupChanges(ctx))
	lists := ro.groups()
	failures := make(chan error, len(lists))
	for key, list := range lists {
		go func() { failures <- ro.refreshGroup(ctx, channels[key.via], key, list) }()
	}
	for range lists {
		err = errors.Join(err, <-failures)
	}
	return err
}

// FollowGroups keeps the lists fresh until ctx ends.
func (ro *Roster) FollowGroups(ctx context.Context, log *slog.Logger, channels map[string]api.Channel) {
	background.Repeat(ctx, log, "list the members of groups", time.Second, ro.due, func(ctx context.Context) error {
		return ro.LoadGroups(ctx, channels)
	})
}

// refreshGroup returns the error of the latest look-up, even if none was due.
func (ro *Roster) refreshGroup(ctx context.Context, channel api.Channel, key groupKey, list *memberList) error {
	ro.mu.Lock()
	defer ro.mu.Unlock()
	now := ro.now()
	if now.Before(list.dueAt) || now.Before(list.restAt) {
		return list.err
	}
	changes := list.changes
	ro.mu.Unlock()
	ids, err := listMembers(ctx, channel, key.id)
	ro.mu.Lock()

	if err != nil {
		err = fmt.Errorf("the %s group %s: %w", key.via, key.id, err)
	}
	_, gone := errors.AsType[api.PermanentError](err)
	switch now = ro.now(); {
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
			ro.publish()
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
