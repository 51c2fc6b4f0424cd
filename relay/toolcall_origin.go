package relay

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/policy/coding"
)

// An Origin says where an agent runs. These are the agent's words, and may be hostile.
type Origin struct {
	Host     string `json:"host,omitempty" jsonschema:"The agent's machine."`
	Branch   string `json:"branch,omitempty" jsonschema:"The project's git branch."`
	Session  string `json:"session,omitempty" jsonschema:"The client's id for the conversation. It ties one call's events together."`
	Subagent string `json:"subagent,omitempty" jsonschema:"The subagent that makes the call, if one does."`
}

// A Link is a path in a tool call that leads elsewhere, through a symbolic link.
type Link struct {
	Path   string `json:"path" jsonschema:"As the call has it: a word of its command, or a file's path."`
	Target string `json:"target" jsonschema:"The absolute path that it leads to."`
}

// MaxLinks is the most links that a [ToolCall] may have.
const MaxLinks = 64

const maxPaths = 1000

// fileFacts is what the agent's machine said of a call's files, as it is stored.
type fileFacts struct {
	Paths    []string `json:"paths,omitempty"`
	Links    []Link   `json:"links,omitempty"`
	Replaces bool     `json:"replaces,omitempty"`
}

// maxFactsSize bounds the paths and links of one call together, in bytes.
const maxFactsSize = 256 << 10

func (use ToolCall) toolUse() ToolUse {
	return ToolUse{
		Name: use.ToolName, Input: use.Input, Cwd: use.Cwd, Project: use.Project,
		Paths: use.Paths, Links: use.Links, Replaces: use.Replaces,
	}
}

// toolUse is nil unless the request asks permission to call a tool.
func (rec *record) toolUse() *ToolUse {
	if rec.ToolName == "" {
		return nil
	}
	facts := decodeStored[fileFacts](rec.ToolFacts)
	return &ToolUse{
		Name: rec.ToolName, Input: rawJSON(rec.ToolInput), Cwd: rec.ToolCwd, Project: rec.ToolProject,
		Paths: facts.Paths, Links: facts.Links, Replaces: facts.Replaces,
	}
}

// facts is empty for a call that has none, so that its hashes are those of format 1.
func (use ToolUse) facts() string {
	return encodeStored(fileFacts{use.Paths, use.Links, use.Replaces})
}

// showed reports whether a person who saw use saw all the facts of other.
func (use ToolUse) showed(other ToolUse) bool {
	return (use.Replaces || !other.Replaces) &&
		!slices.ContainsFunc(other.Paths, func(path string) bool { return !slices.Contains(use.Paths, path) }) &&
		!slices.ContainsFunc(other.Links, func(link Link) bool { return !slices.Contains(use.Links, link) })
}

func (use ToolUse) policyCall() policy.Call {
	call := policy.Call{Tool: use.Name, Cwd: use.Cwd, Project: use.Project, Paths: use.Paths, Input: func() []byte { return use.Input }}
	for _, link := range use.Links {
		call.Links = append(call.Links, coding.Link(link))
	}
	return call
}

func (o Origin) check() error {
	return cmp.Or(checkText("origin.host", o.Host, maxName), checkText("origin.branch", o.Branch, maxPath),
		checkText("origin.session", o.Session, maxName), checkText("origin.subagent", o.Subagent, maxName))
}

func (use ToolCall) checkFiles() error {
	if len(use.Paths) > maxPaths || len(use.Links) > MaxLinks {
		return invalid("a call may have at most %d paths and %d links, and this has %d and %d: split it", maxPaths, MaxLinks, len(use.Paths), len(use.Links))
	}
	all, size := slices.Clone(use.Paths), 0
	for _, link := range use.Links {
		all = append(all, link.Path, link.Target)
	}
	for _, path := range all {
		if path == "" {
			return invalid("paths or links has an empty path: leave it out")
		}
		if err := checkText("a path in paths or links", path, maxPath); err != nil {
			return err
		}
		size += len(path)
	}
	if size > maxFactsSize {
		return invalid("paths and links have %d bytes, and may have at most %d KiB together: split the call", size, maxFactsSize>>10)
	}
	return nil
}

// encodeStored returns a column's JSON, or "" for a value with nothing in it.
func encodeStored[T Origin | fileFacts | storedParts](value T) string {
	text, _ := json.Marshal(value) // these types hold nothing that can fail
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

func decodeStored[T Origin | fileFacts | storedParts](text string) (value T) {
	_ = json.Unmarshal([]byte(text), &value) // it is empty, or from encodeStored
	return value
}
