// Package coding judges the tool calls of a coding agent that works in one project.
// What it knows of programs, paths and tools is in coding.yaml.
package coding

import (
	_ "embed" // For coding.yaml.

	"github.com/handoff/handoff/relay/internal/policy/shell"
)

//go:embed coding.yaml
var text string

// Text returns the preset's data file.
func Text() string { return text }

// Call is a tool call. Project defaults to Cwd, and both may be empty.
type Call struct {
	Tool         string
	Input        map[string]any
	Cwd, Project string
}

// Level says how much a part of a call needs a person.
type Level int

// The levels, from the mildest.
const (
	Routine Level = iota // Goes through.
	Unknown              // Asks.
	Danger               // Always asks.
)

// NeedKind is the kind of thing that Allow similar grants. Its values are stored.
type NeedKind string

// The kinds of need.
const (
	NeedCommand NeedKind = "command"
	NeedFolder  NeedKind = "folder"
	NeedTool    NeedKind = "tool"
)

// Need is a reason for asking that can be named, and so granted.
type Need struct {
	Kind NeedKind
	// Name is a command prefix, a folder to read or a tool.
	Name string
	// AnyCode is set on a prefix that runs whatever code it is given.
	AnyCode bool
}

// Part is the judgment of one simple command, or of a call that is no shell line.
type Part struct {
	// Text is the simple command as written, the path or the tool.
	Text string
	// Command is nil unless this is a part of a shell line.
	Command *shell.Command
	Level   Level
	// Why is in our words, for the person: "it forces a push".
	Why string
	// Needs is all that must be granted to cover an Unknown part. It is nil if
	// some reason cannot be named.
	Needs []Need
	// Prefix is the part's own command prefix, if it has one, even when Routine.
	Prefix *Need
	// Opaque is set on what cannot be followed. No list or wide grant covers it.
	Opaque bool
}

// Inspect judges a call, and returns at least one part.
func Inspect(call Call) []Part {
	return []Part{{Text: call.Tool, Level: Unknown, Why: "the preset does not know it", Opaque: true}}
}
