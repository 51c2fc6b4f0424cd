package main

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/client"
	"github.com/handoff/handoff/cmd/internal/hook"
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
		ValidArgs: hook.Names(),
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := oneOf("client")(cmd, args); err != nil {
				return refuseMisuse(cmd, err)
			}
			// To die of a signal, even a second one, would let the tool run.
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			h := hook.Hook{Agent: args[0], TTL: ttl.Duration, Connect: func() (hook.Relay, error) { return client.FromEnv() }}
			code, err := h.Run(ctx, cmd.InOrStdin(), cmd.OutOrStdout())
			return endHook(cmd, code, err)
		},
	}
	cmd.Flags().Var(&ttl, "ttl", "how long a person has, if asked")
	cmd.SetFlagErrorFunc(refuseMisuse)
	return cmd
}

// refuseMisuse denies the call that met a bad command line.
func refuseMisuse(cmd *cobra.Command, err error) error {
	code := hook.Refuse(cmd.Context(), cmd.Flags().Arg(0), cmd.InOrStdin(), cmd.OutOrStdout(), err)
	return endHook(cmd, code, pointToHelp(cmd, err))
}

// endHook reports a hook's error, also one that must not block anything.
func endHook(cmd *cobra.Command, code int, err error) error {
	if code != 0 {
		return exitError{err, code}
	}
	if err != nil {
		cmd.PrintErrln("handoff:", err)
	}
	return nil
}
