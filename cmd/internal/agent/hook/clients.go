package hook

// A Client is a coding agent whose hooks handoff answers.
type Client struct {
	// Name is its argument to "handoff hook", and Product its argument to "handoff connect".
	Name, Product string
	Connect       func(Setup) Config
	Dialect       Dialect
}

// Clients lists them in the order of the help.
func Clients() []Client {
	return []Client{
		{Name: "claude", Product: "claude-code", Connect: connectClaude, Dialect: claude{}},
		{Name: "codex", Product: "codex", Connect: connectCodex, Dialect: codex{}},
		{Name: "gemini", Product: "gemini", Connect: connectGemini, Dialect: gemini{}},
		{Name: "copilot", Product: "copilot", Connect: connectCopilot, Dialect: copilot{}},
		{Name: "opencode", Product: "opencode", Connect: connectOpenCode, Dialect: opencode{}},
	}
}
