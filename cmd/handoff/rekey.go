package main

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/server/database"
	"github.com/handoff/handoff/relay"
)

const (
	newMasterKeyVariable = "HANDOFF_NEW_MASTER_KEY"

	setMasterKeyAdvice = "Set master_key to the new key in every relay's config. One that is running carries on, but none starts without it.\n"
	oldBackupWarning   = `Agents' keys, signing secrets, links, codes and the receipt key are unchanged,
so an old backup with the old master key still gives them away.
Make a new backup, and destroy the old backups and the old key once you can do without them.
`
)

func rekeyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rekey",
		Short: "Change the master key, while the relay runs",
		Long: `Replace the generated master key, and keep the old file beside it for earlier backups.
With $HANDOFF_NEW_MASTER_KEY (32 bytes in base64), move to that key instead, and then
set master_key to it. The change is whole or not at all; if it is interrupted, run it again.

` + strings.TrimSpace(oldBackupWarning),
		Example: "  handoff rekey\n  HANDOFF_NEW_MASTER_KEY=$(cat new.key) handoff rekey",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return rekey(cmd) },
	}
}

func rekey(cmd *cobra.Command) error {
	text := strings.TrimSpace(os.Getenv(newMasterKeyVariable))
	newKey, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	if text != "" && (err != nil || len(newKey) != 32) {
		return errors.New("$" + newMasterKeyVariable + " is not 32 bytes in base64; make one with `openssl rand -base64 32`")
	}
	cfg, err := loadConfig(cmd)
	if err != nil {
		return err
	}
	r, err := database.OpenExisting(cmd.Context(), cfg.Relay)
	if err != nil {
		if len(newKey) == 0 || !opensWith(cmd, cfg.Relay, newKey) {
			return err
		}
		// An earlier run was interrupted after its commit.
		_, err = fmt.Fprint(cmd.OutOrStdout(), "The database already has the new master key.\n"+setMasterKeyAdvice+oldBackupWarning)
		return err
	}
	defer r.Close()
	kept, err := r.Operator().Rekey(cmd.Context(), newKey, func(step string) { fmt.Fprintln(cmd.ErrOrStderr(), step+".") })
	if err != nil {
		return err
	}
	dir := database.Dir(cfg.Relay)
	report := "Changed the master key.\n" + setMasterKeyAdvice
	if len(newKey) == 0 {
		report = fmt.Sprintf("Changed the master key. Keep a copy of %s somewhere else. A running relay carries on.\n", filepath.Join(dir, "master.key"))
	}
	if kept != "" {
		report += fmt.Sprintf("Earlier backups need the old key, which is in %s.\n", filepath.Join(dir, filepath.Base(kept)))
	} else {
		report += "Earlier backups need the old key.\n"
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), report+oldBackupWarning)
	return err
}

func opensWith(cmd *cobra.Command, cfg relay.Config, masterKey []byte) bool {
	cfg.MasterKey = masterKey
	r, err := database.OpenExisting(cmd.Context(), cfg)
	return err == nil && r.Close() == nil
}
