package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay"
)

const (
	configFlag    = "config"
	databaseFile  = "handoff.db"
	noDatabaseFix = "give --config the file that the relay runs with; a new relay gets its database from `handoff serve` or `handoff keys create`"
)

func loadConfig(cmd *cobra.Command) (*config.Config, error) {
	return config.Load(cmd.Flag(configFlag).Value.String())
}

var errNoDatabase = errors.New("there is no database")

// findDatabase fails unless the SQLite file exists. Opening it would create it,
// and a command run in the wrong folder would then report on an empty relay.
func findDatabase(cfg *config.Config) error {
	if cfg.Relay.DatabaseURL != "" {
		return nil
	}
	_, err := os.Stat(databasePath(cfg))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w at %s", errNoDatabase, databasePath(cfg))
	}
	return err
}

// databasePath is absolute where it can be, to show which folder was taken.
func databasePath(cfg *config.Config) string {
	path := filepath.Join(cfg.Relay.DataDir, databaseFile)
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// openExisting opens a database that is already there. It starts no workers: a
// running relay finds whatever a command leaves to be sent.
func openExisting(ctx context.Context, cfg *config.Config) (*relay.Relay, error) {
	if err := findDatabase(cfg); err != nil {
		return nil, fmt.Errorf("%w; %s", err, noDatabaseFix)
	}
	return relay.Open(ctx, cfg.Relay)
}

// withRelay opens the existing database for the length of one command.
func withRelay(cmd *cobra.Command, do func(*relay.Relay) error) error {
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	r, err := openExisting(cmd.Context(), cfg)
	if err != nil {
		return err
	}
	defer r.Close()
	return do(r)
}

// A span is the value of a flag that takes a length of time, days included.
type span struct{ time.Duration }

func (*span) Type() string { return "duration" }

func (s *span) Set(text string) (err error) {
	s.Duration, err = config.ParseDuration(text)
	return err
}

func (s *span) String() string {
	if s.Duration == 0 {
		return "0" // which help leaves out
	}
	return s.Duration.String()
}

func newTable(w io.Writer) *tabwriter.Writer { return tabwriter.NewWriter(w, 0, 0, 2, ' ', 0) }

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
