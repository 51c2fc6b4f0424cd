package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/client"
	"github.com/handoff/handoff/relay"
)

const (
	// hookTTL ends a wait before Claude Code's default timeout of ten minutes,
	// past which it would run the tool.
	hookTTL = 9 * time.Minute
	// exitBlock is the only failure that stops Claude Code from running the tool.
	exitBlock = 2
)

func hookCommand() *cobra.Command {
	ttl := lifetime{hookTTL}
	cmd := &cobra.Command{
		Use:   "hook claude",
		Short: "Decide on Claude Code's tool calls, as its hook",
		Long: `Answer a PreToolUse or PermissionRequest event of Claude Code, read from standard input,
by the key's policy or by asking a person. Reads $HANDOFF_URL and $HANDOFF_KEY.

Any failure denies the call and exits 2. Keep the hook's timeout above --ttl:
Claude Code runs a tool whose hook timed out. "handoff connect claude-code" prints the settings.`,
		Example:   `  echo '{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls"}}' | handoff hook claude`,
		ValidArgs: []string{"claude"},
		Args:      cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Equal(args, []string{"claude"}) {
				return misusedHook(cmd, errors.New("name the client, which can only be claude"))
			}
			return runHook(cmd, ttl.Duration)
		},
	}
	cmd.Flags().Var(&ttl, "ttl", "how long a person has, if asked")
	cmd.SetFlagErrorFunc(misusedHook)
	return cmd
}

func runHook(cmd *cobra.Command, ttl time.Duration) (err error) {
	// To die of a signal, even a second one, would let the tool run.
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var event hookEvent
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the hook crashed: %v", fault)
		}
		if err != nil {
			err = event.block(cmd.OutOrStdout(), err)
		}
	}()

	if err := event.read(ctx, cmd.InOrStdin(), min(ttl, 10*time.Second)); err != nil {
		return err
	}
	call, err := event.toolCall()
	if err != nil {
		return err
	}
	c, err := client.FromEnv()
	if err != nil {
		return err
	}
	verdict, err := c.Permit(ctx, call, ttl, nil)
	if err != nil || verdict.Decision == relay.DecisionNone {
		return err
	}
	return event.answer(cmd.OutOrStdout(), verdict)
}

// misusedHook blocks the call that met a bad command line. A person who typed
// it sends no event, and is not kept waiting for one.
func misusedHook(cmd *cobra.Command, err error) error {
	var event hookEvent
	_ = event.read(context.Background(), cmd.InOrStdin(), time.Second) // with no event, the exit code still blocks
	return event.block(cmd.OutOrStdout(), err)
}
