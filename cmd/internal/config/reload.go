package config

import (
	"fmt"
	"slices"

	"github.com/handoff/handoff/relay/text/yamltree"
)

// Reload reads the file again, for a relay that was started with c. It also returns
// the keys that differ from c's and take a restart. A file whose routes need a
// channel that c did not set up is refused, as they would reach nobody.
func (c *Config) Reload() (next *Config, needRestart []string, err error) {
	if next, err = Load(c.Path); err != nil {
		return nil, nil, err
	}
	// A file that was cut short reads as the defaults, whose links anybody with the log can answer.
	if len(child(next.tree, "routes").Entries) == 0 && len(child(c.tree, "routes").Entries) > 0 {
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
func changedKeys(a, b yamltree.Node) (keys []string) {
	for _, e := range slices.Concat(a.Entries, b.Entries) {
		if !sameValue(child(a, e.Key), child(b, e.Key)) {
			keys = append(keys, e.Key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func sameValue(a, b yamltree.Node) bool {
	return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, sameValue) && len(changedKeys(a, b)) == 0
}

func child(n yamltree.Node, key string) yamltree.Node {
	e, _ := n.Find(key)
	return e.Value
}
