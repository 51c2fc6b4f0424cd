package relay

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/policy/coding"
)

// fileFacts is what the agent's machine said of a call's files, as it is stored.
type fileFacts struct {
	Paths    []string   `json:"paths,omitempty"`
	Links    []api.Link `json:"links,omitempty"`
	Replaces bool       `json:"replaces,omitempty"`
}

// Use is nil unless the request asks permission to call a tool.
func (rec *record) toolUse() *api.ToolUse {
	if rec.ToolName == "" {
		return nil
	}
	facts := decodeStored[fileFacts](rec.ToolFacts)
	return &api.ToolUse{
		Name: rec.ToolName, Input: api.RawJSON(rec.ToolInput), Cwd: rec.ToolCwd, Project: rec.ToolProject,
		Paths: facts.Paths, Links: facts.Links, Replaces: facts.Replaces,
	}
}

// encodeStored returns a column's JSON, or "" for a value with nothing in it.
func encodeStored[T api.Origin | fileFacts | storedParts](value T) string {
	text, _ := json.Marshal(value) // these types hold nothing that can fail
	if string(text) == "{}" {
		return ""
	}
	return string(text)
}

func decodeStored[T api.Origin | fileFacts | storedParts](text string) (value T) {
	_ = json.Unmarshal([]byte(text), &value) // it is empty, or from encodeStored
	return value
}

func checkFiles(use api.ToolCall) error {
	if len(use.Paths) > api.MaxPaths || len(use.Links) > api.MaxLinks {
		return api.Invalid("a call may have at most %d paths and %d links, and this has %d and %d: split it", api.MaxPaths, api.MaxLinks, len(use.Paths), len(use.Links))
	}
	all, size := slices.Clone(use.Paths), 0
	for _, link := range use.Links {
		all = append(all, link.Path, link.Target)
	}
	for _, path := range all {
		if path == "" {
			return api.Invalid("paths or links has an empty path: leave it out")
		}
		if err := api.CheckText("a path in paths or links", path, api.MaxPath); err != nil {
			return err
		}
		size += len(path)
	}
	if size > api.MaxFactsSize {
		return api.Invalid("paths and links have %d bytes, and may have at most %d KiB together: split the call", size, api.MaxFactsSize>>10)
	}
	return nil
}

func checkOrigin(o api.Origin) error {
	return cmp.Or(api.CheckText("origin.host", o.Host, api.MaxName), api.CheckText("origin.branch", o.Branch, api.MaxPath),
		api.CheckText("origin.session", o.Session, api.MaxName), api.CheckText("origin.subagent", o.Subagent, api.MaxName))
}

// factsOf is empty for a call that has none, so that its hashes are those of format 1.
func factsOf(use api.ToolUse) string {
	return encodeStored(fileFacts{use.Paths, use.Links, use.Replaces})
}

// showed reports whether a person who saw use saw all the facts of other.
func showed(use api.ToolUse, other api.ToolUse) bool {
	return (use.Replaces || !other.Replaces) &&
		!slices.ContainsFunc(other.Paths, func(path string) bool { return !slices.Contains(use.Paths, path) }) &&
		!slices.ContainsFunc(other.Links, func(link api.Link) bool { return !slices.Contains(use.Links, link) })
}

func policyCall(use api.ToolUse) policy.Call {
	call := policy.Call{Tool: use.Name, Cwd: use.Cwd, Project: use.Project, Paths: use.Paths, Input: func() []byte { return use.Input }}
	for _, link := range use.Links {
		call.Links = append(call.Links, coding.Link(link))
	}
	return call
}
