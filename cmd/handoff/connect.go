package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/client"
	"github.com/handoff/handoff/cmd/internal/hook"
)

// clientSettings are the parts of the clients' files that connect prints.
type clientSettings struct {
	Inputs     []secretInput            `json:"inputs,omitempty"`
	Servers    serverList               `json:"servers,omitzero"`
	MCPServers serverList               `json:"mcpServers,omitzero"`
	Hooks      map[string][]hookMatcher `json:"hooks,omitempty"`
}

type serverList struct {
	Handoff serverEntry `json:"handoff"`
}

type serverEntry struct {
	Type    string            `json:"type,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

type secretInput struct {
	Type        string `json:"type"`
	ID          string `json:"id"`
	Description string `json:"description"`
	Password    bool   `json:"password"`
}

type hookMatcher struct {
	Matcher string      `json:"matcher"`
	Hooks   []hookEntry `json:"hooks"`
}

type hookEntry struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args,omitempty"`
	Timeout float64  `json:"timeout"` // seconds
	// OnFailure covers a hook that times out or is not found, which otherwise lets the call run.
	OnFailure string `json:"onFailure"`
}

// claudeHook never quotes the program, as PowerShell cannot run a quoted path
// with words after it. A path that is one word to every shell goes in a command
// line, which a client that knows no "args" runs too. Any other skips the shell.
func claudeHook(program string) hookEntry {
	entry := hookEntry{Type: "command", Command: program, Args: []string{"hook", "claude"}, Timeout: (hookTTL + time.Minute).Seconds(), OnFailure: "block"}
	if regexp.MustCompile(`^[\w/.-]+$`).MatchString(program) {
		entry.Command, entry.Args = program+" "+strings.Join(entry.Args, " "), nil
	}
	return entry
}

func connectCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "connect claude-code|cursor|vscode|claude-desktop",
		Short: "Print a client's configuration",
		Long: `Print the JSON that connects a client to the relay at $HANDOFF_URL, and on standard
error where it goes. The key is never printed, and no file is changed.`,
		Example: `  handoff connect claude-code
  handoff connect vscode > .vscode/mcp.json`,
		ValidArgs: []string{"claude-code", "cursor", "vscode", "claude-desktop"},
		Args:      oneOf("client"),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := client.New(os.Getenv("HANDOFF_URL"), "")
			if err != nil {
				return err
			}
			// A desktop app has a PATH of its own, so the program is named in full.
			program, err := os.Executable()
			if err != nil {
				return err
			}
			settings, guidance := settingsFor(args[0], c.URL, program)
			fmt.Fprint(cmd.ErrOrStderr(), guidance, "\n\n")
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(settings)
		},
	}
}

func settingsFor(name, baseURL, program string) (settings clientSettings, guidance string) {
	remote := func(transport, key string) serverList {
		return serverList{serverEntry{Type: transport, URL: baseURL + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + key}}}
	}
	switch name {
	case "claude-code":
		everyTool := []hookMatcher{{"*", []hookEntry{claudeHook(program)}}}
		settings.MCPServers = remote("http", "${HANDOFF_KEY}")
		settings.Hooks = map[string][]hookMatcher{hook.PreToolUse: everyTool, hook.PermissionRequest: everyTool}
		return settings, `Put "mcpServers" in .mcp.json, and "hooks" in ~/.claude/settings.json.
Start Claude Code with HANDOFF_KEY set, and HANDOFF_URL=` + baseURL + `.
PreToolUse sees every tool call, and with no policy asks about each: give the key
a policy with "default": "allow", or keep only PermissionRequest.`
	case "cursor":
		settings.MCPServers = remote("", "${env:HANDOFF_KEY}")
		return settings, "Put this in ~/.cursor/mcp.json, and start Cursor with HANDOFF_KEY set."
	case "vscode":
		settings.Inputs = []secretInput{{"promptString", "handoff-key", "Your HANDOFF_KEY", true}}
		settings.Servers = remote("http", "${input:handoff-key}")
		return settings, "Put this in .vscode/mcp.json. VS Code asks for the key once, and stores it."
	default:
		settings.MCPServers.Handoff = serverEntry{Command: program, Args: []string{"mcp"}, Env: map[string]string{"HANDOFF_URL": baseURL, "HANDOFF_KEY": "PASTE_YOUR_KEY_HERE"}}
		return settings, `Put this in claude_desktop_config.json (Settings, Developer, Edit Config), paste
in the key, as that file reads no variables, and restart Claude Desktop.`
	}
}
