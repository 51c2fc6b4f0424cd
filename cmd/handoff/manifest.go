package main

import (
	"github.com/spf13/cobra"

	"github.com/handoff/handoff/bots/slack"
)

func manifestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "manifest",
		Short: "Print the Slack app's manifest",
		Long: `Print the Slack app's manifest as JSON. It needs no config.

At https://api.slack.com/apps choose Create New App, then From a manifest, and paste it.`,
		Example: "  handoff manifest > slack-app.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := cmd.OutOrStdout().Write(slack.Manifest())
			return err
		},
	}
}
