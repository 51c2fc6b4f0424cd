// Package launch starts Claude Code with handoff's hooks and MCP server, and stays
// with it until it ends.
package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/handoff/handoff/cmd/internal/agent/hook"
	"github.com/handoff/handoff/cmd/internal/input"
)

// Claude is a Claude Code command line that is ready to run.
type Claude struct {
	program string
	// args are the user's, less --settings.
	args              []string
	settings, servers []byte
}

// NewClaude adds the set-up to a command line, and refuses one that would run
// without the hooks.
func NewClaude(ctx context.Context, argv []string, setup hook.Setup) (*Claude, error) {
	if len(argv) == 0 {
		return nil, errors.New("give the agent's command line: handoff run -- claude ARGS")
	}
	if name := filepath.Base(argv[0]); !strings.EqualFold(strings.TrimSuffix(name, filepath.Ext(name)), "claude") {
		return nil, fmt.Errorf("run starts only claude, not %q; for another agent, see handoff connect --help", argv[0])
	}
	args, given, err := takeSettings(argv[1:])
	if err != nil {
		return nil, err
	}
	c := &Claude{program: argv[0], args: args}
	if c.settings, err = mergeSettings(ctx, given, setup.ClaudeHooks()); err != nil {
		return nil, fmt.Errorf("cannot use --settings: %w", err)
	}
	c.servers, err = json.Marshal(setup.ClaudeServers())
	return c, err
}

// A hooklessMode turns every hook off. Claude Code takes it as a flag or a variable.
type hooklessMode struct{ flag, variable string }

func hooklessModes() []hooklessMode {
	return []hooklessMode{{"--bare", "CLAUDE_CODE_SIMPLE"}, {"--safe-mode", "CLAUDE_CODE_SAFE_MODE"}}
}

// takeSettings removes every --settings and returns the last, which is the only
// one that Claude Code would read.
func takeSettings(args []string) (rest []string, settings string, err error) {
	for _, mode := range hooklessModes() {
		if slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(os.Getenv(mode.variable)))) {
			return nil, "", fmt.Errorf("%s turns Claude Code's hooks off, as %s does; unset it", mode.variable, mode.flag)
		}
	}
	settings = "{}"
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch {
		case args[i] == "--":
			return append(rest, args[i:]...), settings, nil
		case slices.ContainsFunc(hooklessModes(), func(mode hooklessMode) bool { return mode.flag == name }):
			return nil, "", fmt.Errorf("%s turns Claude Code's hooks off, so that nobody would be asked; leave it out", name)
		case slices.Contains([]string{"--bg", "--background", "--cloud", "--desktop"}, name):
			return nil, "", fmt.Errorf("%s moves the session out of this process, which holds its settings; leave it out, or use handoff connect claude-code", name)
		case name != "--settings":
			rest = append(rest, args[i])
		case joined:
			settings = value
		case i+1 == len(args):
			return nil, "", errors.New("--settings needs a file or JSON after it")
		default:
			i++
			settings = args[i]
		}
	}
	return rest, settings, nil
}

// mergeSettings adds hooks to the settings, which are JSON or the name of a file.
// All else in them stays raw, as only Claude Code knows its shape.
func mergeSettings(ctx context.Context, given string, hooks map[string][]hook.Matcher) (merged []byte, err error) {
	content := []byte(given)
	if !strings.HasPrefix(strings.TrimSpace(given), "{") {
		if given == "-" {
			return nil, errors.New("standard input is the agent's; give a file or JSON")
		}
		if content, err = input.Text(ctx, nil, given); err != nil {
			return nil, err
		}
	}
	var settings map[string]json.RawMessage
	if err := json.Unmarshal(content, &settings); err != nil {
		return nil, fmt.Errorf("it is not a JSON object: %w", err)
	}
	if settings == nil {
		return nil, errors.New("it is null, and not a JSON object")
	}
	var theirs map[string][]json.RawMessage
	if raw, ok := settings["hooks"]; ok && json.Unmarshal(raw, &theirs) != nil {
		return nil, errors.New(`"hooks" must be an object with a list for each event`)
	}
	all := map[string][]any{}
	for event, matchers := range theirs {
		for _, matcher := range matchers {
			all[event] = append(all[event], matcher)
		}
	}
	for event, matchers := range hooks {
		for _, matcher := range matchers {
			all[event] = append(all[event], matcher)
		}
	}
	// These settings outrank the project's, which could turn every hook off.
	settings["disableAllHooks"] = json.RawMessage("false")
	if settings["hooks"], err = json.Marshal(all); err != nil {
		return nil, err
	}
	return json.Marshal(settings)
}

// commandLine writes the settings under dir, as the user's may hold secrets that a
// command line would show to everyone. The file has the name of an agent's own
// settings, so that the coding preset asks before it is changed.
func (c *Claude) commandLine(dir string) ([]string, error) {
	file := filepath.Join(dir, ".claude", "settings.json")
	if err := os.Mkdir(filepath.Dir(file), 0o700); err != nil {
		return nil, err
	}
	// --mcp-config takes every word up to the next flag, so it must not come last.
	return append([]string{"--mcp-config", string(c.servers), "--settings", file}, c.args...), os.WriteFile(file, c.settings, 0o600)
}
