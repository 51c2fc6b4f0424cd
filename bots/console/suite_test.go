package console_test

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"unicode"

	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/relay/api"
)

func TestSharedSuite(t *testing.T) {
	t.Parallel()
	channeltest.TestLinks(t, channeltest.WithSummary, func(*testing.T) channeltest.Inbox { return &terminal{} })
}

// A terminal interprets only control characters, so its lines have no Markup.
type terminal struct {
	mu      sync.Mutex
	lines   []channeltest.Prompt
	failure channeltest.Failure
}

func (o *terminal) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch o.failure {
	case channeltest.FailOnce:
		o.failure = 0
		return 0, syscall.ENOSPC
	case channeltest.FailPermanently:
		return 0, syscall.EPIPE
	}
	o.lines = append(o.lines, channeltest.Prompt{Text: strings.TrimSuffix(string(p), "\n")})
	return len(p), nil
}

func (o *terminal) Setup() channeltest.Setup {
	return channeltest.Setup{Target: api.Target{Via: "console", Link: true}}
}

func (o *terminal) Channel() api.Channel { return console.New(o) }

func (o *terminal) Received() []channeltest.Prompt {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.lines)
}

func (o *terminal) Fail(failure channeltest.Failure) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failure = failure
}

func (o *terminal) Violations() (violations []string) {
	for _, line := range o.Received() {
		links := 1
		if strings.Contains(line.Text, " sent a notice") {
			links = 0
		}
		if strings.ContainsFunc(line.Text, unicode.IsControl) || strings.Count(line.Text, "://") != links {
			violations = append(violations, "not one plain line with one link: "+line.Text)
		}
	}
	return violations
}
