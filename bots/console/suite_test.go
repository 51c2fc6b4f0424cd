package console_test

import (
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"unicode"

	"github.com/handoff/handoff/bots/bottest"
	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/relay"
)

func TestSharedSuite(t *testing.T) {
	t.Parallel()
	bottest.TestLinks(t, bottest.WithSummary, func(*testing.T) bottest.Inbox { return &terminal{} })
}

// A terminal interprets only control characters, so its lines have no Markup.
type terminal struct {
	mu      sync.Mutex
	lines   []bottest.Prompt
	failure bottest.Failure
}

func (o *terminal) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch o.failure {
	case bottest.FailOnce:
		o.failure = 0
		return 0, syscall.ENOSPC
	case bottest.FailForGood:
		return 0, syscall.EPIPE
	}
	o.lines = append(o.lines, bottest.Prompt{Text: strings.TrimSuffix(string(p), "\n")})
	return len(p), nil
}

func (o *terminal) Setup() bottest.Setup {
	return bottest.Setup{Target: relay.Target{Via: "console", Link: true}}
}

func (o *terminal) Channel() relay.Channel { return console.New(o) }

func (o *terminal) Received() []bottest.Prompt {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.lines)
}

func (o *terminal) Fail(failure bottest.Failure) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failure = failure
}

func (o *terminal) Violations() (violations []string) {
	for _, line := range o.Received() {
		if strings.ContainsFunc(line.Text, unicode.IsControl) || strings.Count(line.Text, "://") != 1 {
			violations = append(violations, "not one plain line with one link: "+line.Text)
		}
	}
	return violations
}
