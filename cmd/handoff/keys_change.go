package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

func keysUpdateCommand() *cobra.Command {
	var flags keyFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "update NAME",
		Short: "Change a key's settings",
		Long: `Change the settings whose flags are given, and leave the others as they are.

A list replaces the old list. An empty value clears the policy or a list.`,
		Example: `  handoff keys update deploy-bot --route oncall --policy policy.json
  handoff keys update deploy-bot --policy "" --allow-site ""`,
		Args:              cobra.MatchAll(oneName, func(cmd *cobra.Command, _ []string) error { return flags.checkChange(cmd) }),
		ValidArgsFunction: completeKeys(keyActive, keyPaused),
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			return withRelay(cmd, func(r *relay.Relay) error {
				if err := r.UpdateKey(cmd.Context(), args[0], options); err != nil {
					return err
				}
				keys, err := r.Keys(cmd.Context())
				if err != nil {
					return err
				}
				// Keys are never deleted, so it is there.
				key := keys[slices.IndexFunc(keys, func(key relay.Key) bool { return key.Name == args[0] })]
				if asJSON {
					return printJSON(cmd.OutOrStdout(), key)
				}
				return printKeys(cmd.OutOrStdout(), key)
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the key's settings as JSON")
	return cmd
}

func keysRotateCommand() *cobra.Command {
	var grace span
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "rotate NAME",
		Short: "Replace a key and its signing secret, and print them once",
		Long: `Replace a key and its signing secret. Its settings and open requests stay.

The old key stops working at once, unless there is a grace. During the grace both
keys work, and callbacks carry both signatures.`,
		Example: `  handoff keys rotate deploy-bot
  handoff keys rotate deploy-bot --grace 1d --json`,
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyActive, keyPaused),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withRelay(cmd, func(r *relay.Relay) error {
				made, err := r.RotateKey(cmd.Context(), args[0], grace.Duration)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), made)
				}
				return printRotated(cmd.OutOrStdout(), made, grace.Duration)
			})
		},
	}
	cmd.Flags().Var(&grace, "grace", "keep the old key and secret working for this long, such as 1h or 7d")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print name, key and signing_secret as JSON")
	return cmd
}

func printRotated(w io.Writer, c relay.Credentials, grace time.Duration) error {
	old := "no longer work"
	if grace > 0 {
		old = "work until " + time.Now().Add(grace).UTC().Format(time.RFC3339)
	}
	_, err := fmt.Fprintf(w, `Rotated the key %q. Save it now, as it cannot be shown again:

  export HANDOFF_KEY=%s

Its callbacks are signed with this secret:

  %s

The old key and secret %s.
`, c.Name, c.Key, c.SigningSecret, old)
	return err
}

func keysPauseCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "pause NAME",
		Short: "Cancel a key's open requests, and refuse new ones until it is resumed",
		Long: `Cancel a key's open requests, end its grants, and refuse new requests until it is
resumed. It can still read. The name "anonymous" stands for all keyless callers.`,
		Example:           "  handoff keys pause deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyActive),
		RunE:              changeState((*relay.Relay).PauseKey, "Paused %[1]s, and cancelled its open requests. To undo the pause: handoff keys resume %[1]s\n"),
	}
}

func keysResumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "resume NAME",
		Short:             "Let a paused key make requests again",
		Example:           "  handoff keys resume deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyPaused),
		RunE:              changeState((*relay.Relay).ResumeKey, "Resumed %s.\n"),
	}
}

func keysRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "revoke NAME",
		Short:             "End a key for good, and cancel its open requests",
		Example:           "  handoff keys revoke deploy-bot",
		Args:              oneName,
		ValidArgsFunction: completeKeys(keyActive, keyPaused),
		RunE:              changeState((*relay.Relay).RevokeKey, "Revoked %s, and cancelled its open requests.\n"),
	}
}

// changeState applies change to the named key, then prints done with the name.
func changeState(change func(*relay.Relay, context.Context, string) error, done string) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return withRelay(cmd, func(r *relay.Relay) error {
			if err := change(r, cmd.Context(), args[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), done, args[0])
			return err
		})
	}
}
