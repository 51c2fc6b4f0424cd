package main

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/doctor"
	"github.com/handoff/handoff/cmd/internal/server"
)

func doctorCommand() *cobra.Command {
	var send bool
	timeout := timeLimit(20 * time.Second)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long: `Check the config, the database, the keys, the links, and each channel's tokens,
scopes and people. It works beside a running relay, and prints no secret.

Some faults, such as closed DMs, show only when a message is sent. --send sends a
test message, which needs no answer, to every place that a route reaches.

It exits 1 if there is a problem, and 0 if there are only warnings.`,
		Example: `  handoff doctor
  handoff doctor --send`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return doctor.ExplainConfig(cmd.OutOrStdout(), err)
			}
			checks := doctor.Checks(cfg)
			if send {
				// The channels need no Desk, as doctor takes no answers, and no outbound guard, as no agent chose their addresses.
				channels, _, err := server.NewChannels(cfg, nil, http.DefaultClient, slog.New(slog.DiscardHandler))
				if err != nil {
					return err
				}
				checks = append(checks, doctor.TestMessages(cfg, channels))
			}
			return doctor.Run(cmd.Context(), cmd.OutOrStdout(), checks, timeout.Duration)
		},
	}
	cmd.Flags().BoolVar(&send, "send", false, "also send a test message to every person, channel and webhook")
	cmd.Flags().Var(&timeout, "timeout", "how long the checks may take")
	return cmd
}
