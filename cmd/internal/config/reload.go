package config

import (
	"fmt"
	"slices"
)

// Reload reads the file again, for a relay that was started with c. It also returns
// the keys that differ from c's and take a restart. A file whose routes need a
// channel that c did not set up is refused, as they would reach nobody.
func (c *Config) Reload() (next *Config, needRestart []string, err error) {
	if next, err = Load(c.Path); err != nil {
		return nil, nil, err
	}
	// A file that was cut short reads as the defaults, whose links anybody with the log can answer.
	if len(next.tree.child("routes").entries) == 0 && len(c.tree.child("routes").entries) > 0 {
		return nil, nil, fmt.Errorf("%s has no routes, which would send every request to the console; put them back, or restart the relay", next.Path)
	}
	for _, channel := range next.Channels {
		if _, running := c.Channel(channel.Via); !running && next.Uses(channel.Via) {
			return nil, nil, fmt.Errorf("%s: a route needs %s, which is not running; restart the relay to set it up", next.Path, channel.Via)
		}
	}
	return next, slices.DeleteFunc(changedKeys(c.tree, next.tree), func(key string) bool {
		return slices.Contains([]string{"people", "routes", "limits", "plans", "upgrade"}, key)
	}), nil
}

// changedKeys returns the keys whose values differ between two sections, sorted.
func changedKeys(a, b node) (keys []string) {
	for _, e := range slices.Concat(a.entries, b.entries) {
		if !sameValue(a.child(e.key), b.child(e.key)) {
			keys = append(keys, e.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func sameValue(a, b node) bool {
	return a.text == b.text && slices.EqualFunc(a.items, b.items, sameValue) && len(changedKeys(a, b)) == 0
}

func (n node) child(key string) node {
	if i := n.find(key); i >= 0 {
		return n.entries[i].node
	}
	return node{}
}
