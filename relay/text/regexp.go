package text

import (
	"regexp"
	"sync"
)

// LazyRegexp compiles a pattern when it is first used, and panics if it is invalid. The hook
// is this same program, and starts before each tool call, so start-up compiles none.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
