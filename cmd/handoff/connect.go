package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/agent/client"
	"github.com/handoff/handoff/cmd/internal/agent/hook"
)

// clientSettings are the parts of the clients' files that connect prints.
type clientSettings struct {
	Inputs     []secretInput `json:"inputs,omitempty"`
	Servers    serverList    `json:"servers,omitzero"`
	MCPServers serverList    `json:"mcpServers,omitzero"`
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

func connectCommand() *cobra.Command {
	flags := hookFlags{ttl: timeLimit(hook.DefaultTTL)}
	var names []string
	for _, agent := range hook.Clients() {
		names = append(names, agent.Product)
	}
	names = append(names, "cursor", "vscode", "claude-desktop")
	cmd := &cobra.Command{
		Use:   "connect " + strings.Join(names, "|"),
		Short: "Print a client's configuration",
		Long: `Print the configuration that connects a client to the relay at $HANDOFF_URL. Standard error
says where it goes, and what it cannot cover. The key is never printed, and no file is changed.`,
		Example: `  handoff connect claude-code --ttl 8h --on-stop notify
  handoff connect vscode`,
		ValidArgs: names,
		Args:      oneOf("client"),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := client.New(os.Getenv("HANDOFF_URL"), "")
			if err != nil {
				return err
			}
			setup, err := flags.setup(c)
			if err != nil {
				return err
			}
			for _, agent := range hook.Clients() {
				if agent.Product == args[0] {
					return printConfig(cmd, agent.Connect(setup))
				}
			}
			if cmd.Flag("ttl").Changed || cmd.Flag("on-stop").Changed {
				return exitError{fmt.Errorf("--ttl and --on-stop are for hooks, and %s gets only the MCP server; leave them out", args[0]), exitUsage}
			}
			settings, notes := settingsFor(args[0], setup.URL, setup.Program)
			return printConfig(cmd, hook.Config{File: settings, Notes: notes})
		},
	}
	flags.addTo(cmd)
	return cmd
}

func printConfig(cmd *cobra.Command, config hook.Config) error {
	fmt.Fprint(cmd.ErrOrStderr(), config.Notes, "\n\n")
	if text, ok := config.File.(string); ok {
		_, err := fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(config.File)
}

// settingsFor configures a client that gets the MCP server and no hooks.
func settingsFor(name, baseURL, program string) (settings clientSettings, guidance string) {
	remote := func(transport, key string) serverList {
		return serverList{serverEntry{Type: transport, URL: baseURL + "/mcp", Headers: map[string]string{"Authorization": "Bearer " + key}}}
	}
	switch name {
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
