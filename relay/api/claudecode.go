package api

// The tools that run a shell command.
const (
	ToolBash       = "Bash"
	ToolMonitor    = "Monitor"
	ToolPowerShell = "PowerShell"
)

// The tools that change a file.
const (
	ToolEdit         = "Edit"
	ToolMultiEdit    = "MultiEdit"
	ToolWrite        = "Write"
	ToolNotebookEdit = "NotebookEdit"
)

// The tools that speak to the user.
const (
	ToolAskUserQuestion = "AskUserQuestion"
	ToolExitPlanMode    = "ExitPlanMode"
)
