package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
)

func TestCopyMovesARelayToPostgres(t *testing.T) {
	t.Parallel()
	url, in := dbtest.EmptyPostgres(t), newInstall(t, "", "")
	key := in.key("a").Key
	original := in.serve()
	id := original.agent(key).ask(arguments{"kind": "approval", "task": "Ship it"})
	jwks := get(t, original.url+"/.well-known/jwks.json")
	early := in.try("copy", "--to", url)
	equal(t, early.code, exitFailure)
	contains(t, early.stderr, "a relay or another command is running")
	original.stop(os.Kill)

	copied, masterKeyFile := in.try("copy", "--to", url), filepath.Join(in.dir, "data", "master.key")
	equal(t, copied.code, 0)
	contains(t, copied.stderr, "requests: 1 of 1 rows")
	contains(t, copied.stdout, masterKeyFile)
	for _, args := range [][]string{{"serve"}, {"keys", "create", "b"}, {"copy", "--to", url}} {
		got := in.try(args...)
		equal(t, got.code, exitFailure)
		contains(t, got.stderr, "was copied to Postgres", "read twice")
	}

	masterKey, err := os.ReadFile(masterKeyFile)
	check(t, err)
	in.edit("listen:", "database_url: "+url+"\nmaster_key: "+strings.TrimSpace(string(masterKey))+"\nlisten:")
	moved := in.serve()
	equal(t, moved.agent(key).call("check_request", arguments{"request_id": id}).Status, "pending")
	equal(t, get(t, moved.url+"/.well-known/jwks.json"), jwks)
	moved.agent(key).ask(arguments{"kind": "approval", "task": "Ship more"})
}

func TestCopyShowsNoPassword(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	in.key("a")
	for why, args := range map[string][]string{
		"cannot connect":  {"copy", "--to", "postgres://u:SECRET@127.0.0.1:1/handoff"},
		"cannot be read":  {"copy", "--to", "postgres://u:SECRET%@127.0.0.1:1/handoff"},
		"percent-encoded": {"copy", "--to", "postgres://127.0.0.1:1/SECRET@127.0.0.1:1/handoff"},
		"with --to":       {"copy", "postgres://u:SECRET@127.0.0.1:1/handoff"},
	} {
		got := in.try(args...)
		contains(t, got.stderr, why)
		lacks(t, got.stdout+got.stderr, "SECRET")
	}
}
