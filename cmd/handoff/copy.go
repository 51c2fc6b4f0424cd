package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/server/database"
	"github.com/handoff/handoff/relay"
)

func copyCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "copy --to POSTGRES_URL",
		Short: "Move the SQLite database to Postgres",
		Long: `Copy the SQLite database into an empty Postgres database, which then opens with the
same master key. Stop the relay first.

Afterwards the SQLite database cannot be used, as a code must not be read twice.
If the copy is interrupted, nothing is lost: run the same command again.`,
		Example: "  PGPASSWORD=... handoff copy --to postgres://handoff@db.example.com/handoff",
		// Cobra's own message would quote an argument, and so a password.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 || to == "" {
				return errors.New("name the database with --to, as in: handoff copy --to postgres://user@host/name")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			// The config may name the target already, ready for the next start.
			if url := cfg.Relay.DatabaseURL; url != "" && url != to {
				return errors.New("this relay uses Postgres already, and copy reads only SQLite: unset database_url to copy from data_dir, or move between Postgres servers with pg_dump")
			}
			progress := func(step string) { fmt.Fprintln(cmd.ErrOrStderr(), step) }
			if err := relay.CopyToPostgres(cmd.Context(), cfg.Relay.DataDir, to, progress); err != nil {
				return err
			}
			dir := database.Dir(cfg.Relay)
			masterKey := "set master_key to the contents of " + filepath.Join(dir, "master.key")
			if len(cfg.Relay.MasterKey) > 0 {
				masterKey = "keep master_key as it is"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Copied the database in %s to Postgres, and the row counts match.\nSet database_url to that URL, %s, and start the relay.\n", dir, masterKey)
			return err
		},
	}
	cmd.Flags().StringVar(&to, "to", "", "the `POSTGRES_URL` of an empty database")
	return cmd
}
