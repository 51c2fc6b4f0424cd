package main

import (
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

func keysRotateCommand() *cobra.Command {
	var grace durationFlag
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
				made, err := r.Operator().RotateKey(cmd.Context(), args[0], grace.Duration)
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
