package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/server/database"
)

func backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the SQLite database, while the relay runs",
		Long: `Write a consistent copy of the SQLite database to a new FILE, while the relay runs.
The copy holds neither 2FA codes nor the master key, and is no use without that key.

To restore, stop the relay and put the copy in an empty data_dir as handoff.db,
with the original master key. Back up Postgres with pg_dump.`,
		Example: "  handoff backup handoff-$(date +%F).db",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("give the name of one new file, as in: handoff backup copy.db")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			// Said before connecting, which would migrate what is yet to be backed up.
			if cfg.Relay.DatabaseURL != "" {
				return errors.New(`this relay uses Postgres; back it up with pg_dump, and keep master_key apart from the dump:
  pg_dump --format=custom --exclude-table-data=codes --file=handoff.dump "$DATABASE_URL"`)
			}
			r, err := database.OpenExisting(cmd.Context(), cfg.Relay)
			if err != nil {
				return err
			}
			defer r.Close()
			if err := r.Operator().Backup(cmd.Context(), args[0]); err != nil {
				return err
			}
			dir := database.Dir(cfg.Relay)
			masterKey := filepath.Join(dir, "master.key")
			if len(cfg.Relay.MasterKey) > 0 {
				masterKey = "the config's master_key"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Copied the database in %s to %s.\nThe master key is not in it, and a restore needs it: keep %s somewhere else.\n",
				dir, args[0], masterKey)
			return err
		},
	}
}
