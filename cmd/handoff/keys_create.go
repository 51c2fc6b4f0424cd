package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/policy"
)

func keysCreateCommand() *cobra.Command {
	var flags keyFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a key, and print it once",
		Long: `Make a key and its signing secret, and print them once.

NAME heads every prompt that the key sends, so choose one that people will know.
A name is never reused. The plan is pro and the route "default", unless given.`,
		Example: `  handoff keys create deploy-bot
  handoff keys create night-shift --preset coding
  handoff keys create shopper --route finance --allow-site shop.example.com --json`,
		Args: oneName,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options(cmd)
			if err != nil {
				return err
			}
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			r, err := relay.Open(cmd.Context(), cfg.Relay)
			if err != nil {
				return err
			}
			defer r.Close()
			made, err := r.Operator().CreateKey(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), made)
			}
			return printCredentials(cmd.OutOrStdout(), made, cfg.Relay.PublicURL, hasPreset(cmd.Context(), r, made.Name))
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print name, key and signing_secret as JSON")
	return cmd
}

// hasPreset only chooses advice, so a failure must not keep a new key from being printed.
func hasPreset(ctx context.Context, r *relay.Relay, name string) bool {
	key, err := r.Operator().Key(ctx, name)
	return err == nil && policy.Extends(key.Policy)
}
