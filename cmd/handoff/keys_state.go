package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

func keysPauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause NAME",
		Short: "Cancel a key's open requests, and refuse new ones until it is resumed",
		Long: `Cancel a key's open requests, end its grants, and refuse new requests until it is
resumed. It can still read. The name "anonymous" stands for all keyless callers.`,
		Example:           "  handoff keys pause deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyActive),
		RunE:              changeState((*relay.Operator).PauseKey, "Paused %[1]s, and cancelled its open requests. To undo the pause: handoff keys resume %[1]s\n"),
	}
}

func keysResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "resume NAME",
		Short:             "Let a paused key make requests again",
		Example:           "  handoff keys resume deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyPaused),
		RunE:              changeState((*relay.Operator).ResumeKey, "Resumed %s.\n"),
	}
}

func keysRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "revoke NAME",
		Short:             "End a key for good, and cancel its open requests",
		Example:           "  handoff keys revoke deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyActive, keyPaused),
		RunE:              changeState((*relay.Operator).RevokeKey, "Revoked %s, and cancelled its open requests.\n"),
	}
}

// changeState applies change to the named key, then prints done with the name.
func changeState(change func(*relay.Operator, context.Context, string) error, done string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return withRelay(cmd, func(r *relay.Relay) error {
			if err := change(r.Operator(), cmd.Context(), args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), done, args[0])
			return err
		})
	}
}
