// Package policy decides what a key's policy file says about a tool call. It
// has no database: its caller counts the limits.
package policy

import (
	"encoding/json"
	"time"

	"github.com/handoff/handoff/relay/claudecode"

	"github.com/handoff/handoff/relay/internal/policy/coding"
)

// An Outcome is what a policy wants done with a call.
type Outcome int

// The outcomes. The zero one asks, so that nothing is let through by omission.
const (
	Ask   Outcome = iota
	Allow         // written on the tool, a rule or a command
	Pass          // listed with no action, or let through by default: allow
	Deny
	Routine // the preset's routine: left to the client if it has checks to run, and otherwise allowed
)

// Grants says which grants are offered for a call that asks, and cover it.
type Grants int

// Each of the wide grants includes GrantsSame.
const (
	GrantsNone Grants = iota
	GrantsSame
	GrantsSimilar
	GrantsTool
)

// A Call is a tool call to judge.
type Call struct {
	Tool, Cwd, Project string
	// Input returns the arguments, a JSON object. It is called only if they matter.
	Input func() []byte
	Own   bool // it is one of the relay's own tools
}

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

	// These describe how to ask. They are set for Ask, and for Pass, which some
	// sources turn into Ask.
	Always bool // no wide grant covers it
	Grants Grants
	Needs  []coding.Need // what must be granted, with GrantsSimilar
	Why    string        // in our words or the operator's
	Part   string        // the agent's text that needs a person, such as one command of a line

	// Invalid is set, on the relay's own tools, if a rule cannot judge a field.
	Invalid string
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
	warnings []string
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

// Warnings describes the entries of a stored policy that can never match.
func (p *Policy) Warnings() []string { return p.warnings }

// SameInput returns what two calls of a tool must share for one grant to cover both.
func SameInput(tool string, input []byte) []byte {
	var fields map[string]json.RawMessage // a struct would match "Command" too
	if tool == claudecode.Bash && json.Unmarshal(input, &fields) == nil && fields["command"] != nil {
		return fields["command"]
	}
	return input
}

// Decide judges a call.
func (p *Policy) Decide(c Call) Decision {
	d := p.decide(c.Tool, c.Input)
	if d.Why = "the policy asks about this tool"; !d.Unsure {
		d.Grants = GrantsTool
	}
	return d
}

func (p *Policy) decide(tool string, input func() []byte) Decision {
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
