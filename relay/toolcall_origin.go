package relay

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

// The most paths and links that a [ToolCall] may have.
const (
	MaxPaths = 1000
	MaxLinks = 64
)
