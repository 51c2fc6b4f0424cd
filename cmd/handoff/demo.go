package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/cmd/internal/demo"
	"github.com/handoff/handoff/cmd/internal/server"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try one whole approval, with no set-up",
		Long: `Start a throwaway relay, have a pretend agent ask it for an approval, and answer
in your browser. It needs no account, reads no config and leaves nothing behind.`,
		Example: "  handoff demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := demo.Run(cmd.Context(), cmd.OutOrStdout(), version(), serveInBackground)
			if cmd.Context().Err() != nil {
				fmt.Fprintln(cmd.OutOrStdout(), "\nStopped. The demo's relay and its data are gone.")
				return nil
			}
			return err
		},
	}
}

// serveInBackground gives the demo the same server that serve runs.
func serveInBackground(ctx context.Context, cfg *config.Config, console api.Channel) (*relay.Relay, func() error, error) {
	s, err := server.Open(ctx, cfg, console, version(), slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() { stopped <- s.Run(ctx) }()
	return s.Relay, func() error {
		defer s.Close()
		cancel()
		return <-stopped
	}, nil
}
