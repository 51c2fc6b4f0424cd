package main

import (
	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/cmd/internal/database"
	"github.com/handoff/handoff/relay"
)

const configFlag = "config"

func loadConfig(cmd *cobra.Command) (*config.Config, error) {
	return config.Load(cmd.Flag(configFlag).Value.String())
}

// withRelay opens the existing database for the length of one command.
func withRelay(cmd *cobra.Command, do func(*relay.Relay) error) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	r, err := database.OpenExisting(cmd.Context(), cfg.Relay)
	if err != nil {
		return err
	}
	defer r.Close()
	return do(r)
}
