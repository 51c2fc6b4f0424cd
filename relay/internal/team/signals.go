package team

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/signals"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/words"
)

// A platform tells only one replica that a group has changed. That replica raises a
// signal for each member who left, and one named anyChange. The others read them every
// second, and before each answer.

const anyChange = ""

func (key groupKey) topic() string { return "group " + key.via + " " + key.id }

// shareGroupChanges raises the signals for the changes that this process has heard of.
func (ro *Roster) shareGroupChanges(ctx context.Context) error {
	for key, list := range ro.groups() {
		ro.mu.Lock()
		names := slices.Compact(slices.Sorted(slices.Values(list.unshared)))
		list.unshared = nil
		ro.mu.Unlock()
		if len(names) == 0 {
			continue
		}
		now := models.At(ro.now())
		err := store.Write(ctx, ro.db, func(t *store.Tx) error {
			for _, name := range names {
				if err := signals.Raise(t, now, key.topic(), words.Clean(name)); err != nil {
					return err
				}
			}
			return nil
		})
		ro.mu.Lock()
		if err != nil {
			list.unshared = append(list.unshared, names...)
		}
		for _, name := range names {
			list.markSeen(models.Signal{Name: name, At: now})
		}
		ro.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// markSeen reports whether a signal is new to this list.
func (list *memberList) markSeen(signal models.Signal) bool {
	if list.seen == nil {
		list.seen = map[string]models.Time{}
	}
	isNew := list.seen[signal.Name] != signal.At
	list.seen[signal.Name] = signal.At
	return isNew
}

// TakeGroupChanges brings the groups up to date without asking their platforms. It
// applies what other replicas have heard, and drops a list that is too old to trust.
// It makes no query unless a route has a group.
func (ro *Roster) TakeGroupChanges(ctx context.Context) (err error) {
	for key, list := range ro.groups() {
		raised, readErr := signals.List(ro.db.Read(ctx), key.topic())
		if readErr != nil {
			err = readErr
		}
		ro.mu.Lock()
		var left []string
		for _, signal := range raised {
			if list.markSeen(signal) {
				left = append(left, signal.Name)
			}
		}
		if len(left) > 0 {
			ro.changeGroup(list, nil, left)
		}
		ro.ageGroup(list, ro.now())
		ro.mu.Unlock()
	}
	return err
}

// ageGroup ends what holds only for a time. It needs the roster's lock.
func (ro *Roster) ageGroup(list *memberList, now time.Time) {
	if !list.listedAt.IsZero() && now.Sub(list.listedAt) > groupMaxAge {
		list.ids, list.listedAt = nil, time.Time{}
		ro.publish()
	}
	if !list.emptiedAt.IsZero() && now.Sub(list.emptiedAt) > groupHandover {
		list.emptiedAt = time.Time{}
		ro.publish()
	}
}
