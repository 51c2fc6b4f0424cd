package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

// The states of a [relay.Key].
const (
	keyActive  = "active"
	keyPaused  = "paused"
	keyRevoked = "revoked"
)

func keysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "keys",
		Short: "Manage the keys that agents call with",
		Long: `Manage the keys that agents call with. These commands open the database
themselves, so they work before serve has run and beside it. A running relay
follows a change within a second.`,
		Example: `  handoff keys create deploy-bot
  handoff keys list`,
		// Cobra would take an unknown subcommand for a call for help, and exit 0.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(keysCreateCommand(), keysListCommand(), keysUpdateCommand(), keysRotateCommand())
	cmd.AddCommand(keysPauseCommand(), keysResumeCommand(), keysRevokeCommand())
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
A name is never reused. The plan is pro and the route "default", unless given.`,
		Example: `  handoff keys create deploy-bot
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
			made, err := r.CreateKey(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), made)
			}
			return printCredentials(cmd.OutOrStdout(), made, cfg.Relay.PublicURL)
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
			keys, err := listKeys(cmd)
			if errors.Is(err, errNoDatabase) { // a set-up script may look before it creates
				cmd.PrintErrln("handoff:", err)
				keys, err = []relay.Key{}, nil
			}
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), keys)
			}
			return printKeys(cmd.OutOrStdout(), keys...)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

func listKeys(cmd *cobra.Command) (keys []relay.Key, err error) {
	err = withRelay(cmd, func(r *relay.Relay) error {
		keys, err = r.Keys(cmd.Context())
		return err
	})
	return keys, err
}

func printKeys(w io.Writer, keys ...relay.Key) error {
	table := newTable(w)
	fmt.Fprintln(table, "NAME\tSTATE\tPLAN\tROUTE\tCREATED\tRULES")
	for _, key := range keys {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", key.Name, key.State, key.Plan, key.Route, key.CreatedAt.Format(time.DateOnly), rules(key))
	}
	return table.Flush()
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
