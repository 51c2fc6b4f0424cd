package main

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay"
)

func keysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys",
		Short: "Manage the keys that agents call with",
		Long: `Manage the keys that agents call with. These commands open the database
themselves, so they work before serve has run and beside it.`,
		Example: `  handoff keys create deploy-bot
  handoff keys list`,
		// Cobra would take an unknown subcommand for a call for help, and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(keysCreateCommand(), keysListCommand(), keysRevokeCommand())
	return cmd
}

func keysCreateCommand() *cobra.Command {
	var flags keyFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Make a key, and print it once",
		Long: `Make a key and its signing secret, and print them once.

NAME heads every prompt that the key sends, so choose one that people will know.
A name is never reused.`,
		Example: `  handoff keys create deploy-bot
  handoff keys create shopper --route finance --allow-site shop.example.com --json`,
		Args: oneName,
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := flags.options()
			if err != nil {
				return err
			}
			return withRelay(cmd, func(r *relay.Relay, cfg *config.Config) error {
				made, err := r.CreateKey(cmd.Context(), args[0], options)
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), made)
				}
				return printCredentials(cmd.OutOrStdout(), made, cfg.Relay.PublicURL)
			})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print name, key and signing_secret as JSON")
	return cmd
}

func keysListCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the keys, without their secrets",
		Example: "  handoff keys list",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withRelay(cmd, func(r *relay.Relay, _ *config.Config) error {
				keys, err := r.Keys(cmd.Context())
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), keys)
				}
				table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
				fmt.Fprintln(table, "NAME\tSTATE\tPLAN\tROUTE\tCREATED\tRULES")
				for _, key := range keys {
					fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", key.Name, key.State, key.Plan, key.Route, key.CreatedAt.Format(time.DateOnly), rules(key))
				}
				return table.Flush()
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func rules(key relay.Key) string {
	var list []string
	if key.HasPolicy {
		list = append(list, "policy")
	}
	if len(key.AllowSites) > 0 {
		list = append(list, "sites: "+strings.Join(key.AllowSites, ", "))
	}
	if key.NotifyTargets > 0 {
		list = append(list, fmt.Sprintf("notify targets: %d", key.NotifyTargets))
	}
	if len(list) == 0 {
		return "-"
	}
	return strings.Join(list, "; ")
}

func keysRevokeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "revoke NAME",
		Short:   "End a key for good, and cancel its open requests",
		Example: "  handoff keys revoke deploy-bot",
		Args:    oneName,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withRelay(cmd, func(r *relay.Relay, _ *config.Config) error {
				if err := r.RevokeKey(cmd.Context(), args[0]); err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "Revoked %s, and cancelled its open requests.\n", args[0])
				return nil
			})
		},
	}
}
