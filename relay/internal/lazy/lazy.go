// Package lazy puts off work that would otherwise be done at every start. The hook
// is this same program, and starts before each of an agent's tool calls.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first used, and panics if it is invalid.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
