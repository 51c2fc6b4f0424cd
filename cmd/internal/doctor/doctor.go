// Package doctor checks a relay's set-up, and says how to fix what is wrong. It
// works beside a running relay, and prints no secret.
package doctor

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// lateGrace lets a check that has run out of time hand in what it has found.
const lateGrace = time.Second

// A Check is one section of the report. It needs no other to have passed.
type Check struct {
	title string
	run   func(context.Context) []api.Finding
}

// Run makes the checks all at once, and prints them in order. Its error counts
// the problems, if there are any.
func Run(ctx context.Context, w io.Writer, checks []Check, timeout time.Duration) error {
	results := make([]<-chan []api.Finding, len(checks))
	for i, c := range checks {
		results[i] = c.start(ctx, timeout)
	}
	r := report{w: w}
	for i, c := range checks {
		findings := <-results[i]
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		r.section(c.title, findings)
	}
	return r.verdict()
}

// ExplainConfig takes the place of [Run] when the config does not load.
func ExplainConfig(w io.Writer, err error) error {
	var mistakes []api.Finding
	for line := range strings.SplitSeq(err.Error(), "\n") {
		mistakes = append(mistakes, problem(splitFix(line)))
	}
	r := report{w: w}
	r.section("Config", mistakes)
	return r.verdict()
}

// start runs the check in the background. One that is stuck is left behind.
func (c Check) start(ctx context.Context, timeout time.Duration) <-chan []api.Finding {
	found := make(chan []api.Finding, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		found <- c.run(ctx)
	}()
	result := make(chan []api.Finding, 1)
	go func() {
		select {
		case findings := <-found:
			result <- findings
		case <-time.After(timeout + lateGrace):
			result <- []api.Finding{problem("this check did not finish in "+timeout.String(), "look for what delays it, or raise --timeout")}
		}
	}()
	return result
}
