package hook

import (
	"slices"
	"strings"
)

// The events that ask for a decision on a tool call.
const (
	PreToolUse        = "PreToolUse"
	PermissionRequest = "PermissionRequest"
	// PreSkillShellCommand comes in place of PreToolUse for a shell command in the text
	// of a skill or a slash command, which the model can write.
	PreSkillShellCommand = "PreSkillShellCommand"
)

// notices are the known events on which no tool call waits. To block one
// would keep the agent from stopping, or throw the user's prompt away.
func notices() []string {
	return []string{
		"Setup", "SessionStart", "SessionEnd", "UserPromptSubmit", "UserPromptExpansion", "Notification",
		"PermissionDenied", "PostToolUse", "PostToolUseFailure", "PostToolBatch",
		"Stop", "StopFailure", "Interrupt", "SubagentStart", "SubagentStop", "TeammateIdle", "TaskCreated", "TaskCompleted",
		"PreCompact", "PostCompact", "InstructionsLoaded", "ConfigChange", "CwdChanged", "FileChanged",
		"WorktreeCreate", "WorktreeRemove", "Elicitation", "ElicitationResult",
		// These are Cursor's own.
		"beforeSubmitPrompt", "afterShellExecution", "afterMCPExecution", "afterFileEdit", "afterAgentResponse", "afterAgentThought",
	}
}

func isNotice(name string) bool { return slices.Contains(notices(), name) }

// canonical gives a known event its usual name, whatever its case and underscores.
func canonical(name string) string {
	bare := strings.ReplaceAll(name, "_", "")
	for _, known := range append(notices(), PreToolUse, PermissionRequest, PreSkillShellCommand) {
		if strings.EqualFold(bare, known) {
			return known
		}
	}
	return name
}
