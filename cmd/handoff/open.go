package main

import (
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/cmd/internal/server"
	"github.com/handoff/handoff/cmd/internal/server/database"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

const configFlag = "config"

func loadConfig(cmd *cobra.Command) (*config.Config, error) {
	return config.Load(cmd.Flag(configFlag).Value.String())
}

// withRelay opens the existing database for the length of one command.
func withRelay(cmd *cobra.Command, do func(*relay.Relay) error) error {
	return withGroups(cmd, false, do)
}

// withGroups is withRelay, which if needed first asks the platforms who is in the routes'
// groups, as the database does not say.
func withGroups(cmd *cobra.Command, needed bool, do func(*relay.Relay) error) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	r, err := database.OpenExisting(cmd.Context(), cfg.Relay)
	if err != nil {
		return err
	}
	defer r.Close()
	if needed {
		channels, _, err := server.NewChannels(cfg, r.Desk(), r.Outbound(), slog.New(slog.DiscardHandler))
		if err == nil {
			err = r.LoadGroups(cmd.Context(), channels)
		}
		if err != nil {
			cmd.PrintErrln("handoff: a group's members are left out:", err)
		}
	}
	return do(r)
}

// noteUnknownKey keeps a misspelt --key from reading as a key that has done nothing.
func noteUnknownKey(cmd *cobra.Command, r *relay.Relay, name string) {
	if name == "" || name == "anonymous" {
		return
	}
	_, err := r.Operator().Key(cmd.Context(), name)
	if refusal, ok := errors.AsType[*api.Error](err); ok && refusal.Code == api.NotFound {
		cmd.PrintErrln("handoff:", refusal.Message)
	}
}
