// Package words writes durations, counts and lists in English, and reads durations and
// numbers as people type them.
package words

import (
	"fmt"
	"strings"
	"time"
)

// Duration rounds a duration to one unit that a person would use.
func Duration(d time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case d >= 48*time.Hour:
		unit, name = 24*time.Hour, "day"
	case d >= 2*time.Hour:
		unit, name = time.Hour, "hour"
	case d >= 2*time.Minute:
		unit, name = time.Minute, "minute"
	}
	return Count(max(1, int(d.Round(unit)/unit)), name)
}

// Count writes a number with its noun, whose plural must end in a plain s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins one or more items, as in "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
