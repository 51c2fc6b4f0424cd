package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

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
	Type    string  `json:"type"`
	Command string  `json:"command"`
	Timeout float64 `json:"timeout"` // seconds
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
			// A desktop app has a PATH of its own, and a hook that is not found blocks nothing.
			program, err := os.Executable()
			if err != nil {
				return err
			}
			settings, guidance, err := settingsFor(args[0], c.URL, program)
			if err != nil {
				return err
			}
			fmt.Fprint(cmd.ErrOrStderr(), guidance, "\n\n")
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(settings)
		},
	}
}

func settingsFor(name, baseURL, program string) (settings clientSettings, guidance string, err error) {
	remote := func(transport, key string) serverList {
		return serverList{serverEntry{Type: transport, URL: baseURL + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + key}}}
	}
	switch name {
	case "claude-code":
		quoted, err := syntax.Quote(program, syntax.LangPOSIX)
		everyTool := []hookMatcher{{"*", []hookEntry{{"command", quoted + " hook claude", (hookTTL + time.Minute).Seconds()}}}}
		settings.MCPServers = remote("http", "${HANDOFF_KEY}")
		settings.Hooks = map[string][]hookMatcher{hook.PreToolUse: everyTool, hook.PermissionRequest: everyTool}
		return settings, `Put "mcpServers" in .mcp.json, and "hooks" in ~/.claude/settings.json.
Start Claude Code with HANDOFF_KEY set, and HANDOFF_URL=` + baseURL + `.
PreToolUse sees every tool call, and with no policy asks about each: give the key
a policy with "default": "allow", or keep only PermissionRequest.`, err
	case "cursor":
		settings.MCPServers = remote("", "${env:HANDOFF_KEY}")
		return settings, "Put this in ~/.cursor/mcp.json, and start Cursor with HANDOFF_KEY set.", nil
	case "vscode":
		settings.Inputs = []secretInput{{"promptString", "handoff-key", "Your HANDOFF_KEY", true}}
		settings.Servers = remote("http", "${input:handoff-key}")
		return settings, "Put this in .vscode/mcp.json. VS Code asks for the key once, and stores it.", nil
	default:
		settings.MCPServers.Handoff = serverEntry{Command: program, Args: []string{"mcp"}, Env: map[string]string{"HANDOFF_URL": baseURL, "HANDOFF_KEY": "PASTE_YOUR_KEY_HERE"}}
		return settings, `Put this in claude_desktop_config.json (Settings, Developer, Edit Config), paste
in the key, as that file reads no variables, and restart Claude Desktop.`, nil
	}
}
