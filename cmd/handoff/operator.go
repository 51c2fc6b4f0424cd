package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay"
)

const configFlag = "config"

func loadConfig(cmd *cobra.Command) (*config.Config, error) {
	return config.Load(cmd.Flag(configFlag).Value.String())
}

// withRelay opens the database for the length of one command. It starts no
// workers: a running relay finds whatever the command leaves to be sent.
func withRelay(cmd *cobra.Command, do func(*relay.Relay, *config.Config) error) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	r, err := relay.Open(cmd.Context(), cfg.Relay)
	if err != nil {
		return err
	}
	defer r.Close()
	return do(r, cfg)
}

// oneName accepts a command line that names exactly one key.
func oneName(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give the name of one key, as in: %s deploy-bot", cmd.CommandPath())
	}
	return nil
}

func printJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
