// Package policy decides what a key's policy file says about a tool call. It
// has no database: its caller counts the limits.
package policy

import (
	"time"
)

// An Outcome is what a policy wants done with a call.
type Outcome int

// The outcomes. The zero one asks, so that nothing is let through by omission.
const (
	Ask   Outcome = iota
	Allow         // written on the tool, a rule or a command
	Pass          // listed with no action, or let through by default: allow
	Deny
)

// A Decision is what a policy says about one call.
type Decision struct {
	Outcome Outcome
	// Unsure is set when a rule could not be evaluated. Outcome is then what the
	// rest of the entry says, and a person should decide where one can be asked.
	Unsure bool
	Reason string // the operator's words for a denial
	// Pattern is the entry that applied, and is empty if the default did.
	Pattern string
	Limits  []Limit // in a fixed order, so that counting them cannot deadlock
}

// A Limit allows Max calls in a Window, or only counts them if Max is zero.
// Limits with one Counter count together.
type Limit struct {
	Counter string
	Max     int
	Window  time.Duration
}

// A Policy is a checked policy file. The nil Policy asks about everything.
type Policy struct {
	text     string
	fallback Outcome
	entries  []entry // the most specific first
}

type entry struct {
	pattern  string
	matches  func(tool string) bool
	outcome  Outcome
	reason   string
	rules    []rule
	commands [][]string
	limits   []Limit
}

// Text returns the policy as UTF-8, for storing.
func (p *Policy) Text() string { return p.text }

// Decide judges a call. It asks for the input, a JSON object, only if a rule or
// a command has to look at it.
func (p *Policy) Decide(tool string, input func() []byte) Decision {
	if p == nil {
		return Decision{}
	}
	for _, e := range p.entries {
		if e.matches(tool) {
			return e.decide(input)
		}
	}
	return Decision{Outcome: p.fallback}
}

// decide skips a rule that cannot be evaluated, and sets Unsure.
func (e entry) decide(rawInput func() []byte) Decision {
	d := Decision{Outcome: e.outcome, Reason: e.reason, Pattern: e.pattern, Limits: e.limits}
	if len(e.rules) == 0 && len(e.commands) == 0 {
		return d
	}
	input := decodeInput(rawInput())
	for _, r := range e.rules {
		holds, err := r.holds(input)
		if d.Unsure = d.Unsure || err != nil; holds {
			d.Outcome, d.Reason = r.outcome, r.reason
			return d
		}
	}
	if command, ok := input["command"].(string); ok && startsWithOneOf(command, e.commands) {
		d.Outcome = Allow
	}
	return d
}
