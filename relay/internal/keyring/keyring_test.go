package keyring_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/keyring"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/internal/store/storetest"
)

func TestOnlyTheFirstMasterKeyOpensTheKeyring(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db models.DB) {
		open := func(source keyring.MasterKey) (keys keyring.Keys, err error) {
			err = store.Write(t.Context(), db, func(tx *store.Tx) error {
				keys, err = keyring.Open(db, tx, source)
				return err
			})
			return keys, err
		}
		source := keyring.MasterKey{Dir: t.TempDir()}
		first, err := open(source)
		if err != nil || !first.Created {
			t.Fatalf("created %v: %v", first.Created, err)
		}
		again, err := open(source)
		if err != nil || again.Created || !bytes.Equal(first.Signer.JWKS(), again.Signer.JWKS()) {
			t.Fatalf("the second open did not return the stored keys: %v", err)
		}
		if secret, err := again.Box.Open(first.Box.Seal("secret", "row"), "row"); secret != "secret" {
			t.Errorf("got %q: %v", secret, err)
		}
		for want, source := range map[string]keyring.MasterKey{
			"is not the one":         {Key: seal.NewKey()},
			"must have 32":           {Key: []byte("short")},
			"restore the file":       {Dir: t.TempDir()},
			"master_key is required": {Postgres: true},
		} {
			if _, err := open(source); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want %q, got %v", want, err)
			}
		}
	})
}
