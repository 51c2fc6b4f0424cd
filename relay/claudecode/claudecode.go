// Package claudecode names the tools of Claude Code that handoff treats
// specially. The hook, the policy and the prompts all use these names.
package claudecode

// The tools that run a shell command.
const (
	Bash       = "Bash"
	Monitor    = "Monitor"
	PowerShell = "PowerShell"
)

// The tools that change a file.
const (
	Edit         = "Edit"
	MultiEdit    = "MultiEdit"
	Write        = "Write"
	NotebookEdit = "NotebookEdit"
)

// The tools that speak to the user.
const (
	AskUserQuestion = "AskUserQuestion"
	ExitPlanMode    = "ExitPlanMode"
)
