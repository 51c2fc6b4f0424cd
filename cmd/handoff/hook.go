package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/client"
	"github.com/handoff/handoff/cmd/internal/hook"
	"github.com/handoff/handoff/relay"
)

// hookTTL ends a wait before Claude Code's default timeout of ten minutes, past
// which it would run the tool.
const hookTTL = 9 * time.Minute

func hookCommand() *cobra.Command {
	ttl := timeLimit(hookTTL)
	cmd := &cobra.Command{
		Use:   "hook claude",
		Short: "Decide on Claude Code's tool calls, as its hook",
		Long: `Answer a PreToolUse or PermissionRequest event of Claude Code, read from standard input,
by the key's policy or by asking a person. Reads $HANDOFF_URL and $HANDOFF_KEY.
The project is $CLAUDE_PROJECT_DIR, or else the working directory.

Any failure denies the call and exits 2. An event that asks for no decision, such as Stop, exits 0.
Keep the hook's timeout above --ttl, and set "onFailure": "block", or Claude Code runs a
tool whose hook timed out. "handoff connect claude-code" prints the settings.`,
		Example:   `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}' | handoff hook claude`,
		ValidArgs: []string{"claude"},
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Equal(args, []string{"claude"}) {
				return blockMisuse(cmd, errors.New("name the client, which can only be claude"))
			}
			return runHook(cmd, ttl.Duration)
		},
	}
	cmd.Flags().Var(&ttl, "ttl", "how long a person has, if asked")
	cmd.SetFlagErrorFunc(blockMisuse)
	return cmd
}

// stdinTimeout is how long the event may take to arrive. Claude Code sends it at once.
const stdinTimeout = 4 * time.Second

func runHook(cmd *cobra.Command, ttl time.Duration) error {
	// To die of a signal, even a second one, would let the tool run.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := hook.Run(ctx, cmd.InOrStdin(), cmd.OutOrStdout(), stdinTimeout, func(ctx context.Context, call relay.ToolCall) (relay.Verdict, error) {
		c, err := client.FromEnv() // in here, so that a bad variable is a denial too
		if err != nil {
			return relay.Verdict{}, err
		}
		if call.Project, err = hookProject(); err != nil {
			return relay.Verdict{}, err
		}
		return c.Permit(ctx, call, ttl, nil)
	})
	if err != nil {
		return exitError{err, hook.ExitBlock}
	}
	return nil
}

// hookProject never uses the event's cwd, which a model can choose. Nor may it
// be left empty, as the relay would then use that cwd.
func hookProject() (string, error) {
	project, err := filepath.Abs(os.Getenv("CLAUDE_PROJECT_DIR")) // the working directory, if it is empty
	if err != nil {
		return "", fmt.Errorf("cannot tell the project's folder (%w); set CLAUDE_PROJECT_DIR", err)
	}
	return project, nil
}

// blockMisuse denies the call that met a bad command line.
func blockMisuse(cmd *cobra.Command, err error) error {
	if code := hook.Deny(cmd.InOrStdin(), cmd.OutOrStdout(), err); code != 0 {
		return exitError{pointToHelp(cmd, err), code}
	}
	cmd.PrintErrln("handoff:", pointToHelp(cmd, err))
	return nil
}
