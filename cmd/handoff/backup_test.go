package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestBackupOfARunningRelayRestores(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	key := in.key("a").Key
	original := in.serve()
	id := original.agent(key).ask(arguments{"kind": "approval", "task": "Ship it"})

	restored := newInstall(t, "", "")
	check(t, os.Mkdir(filepath.Join(restored.dir, "data"), 0o700))
	file, masterKeyFile := filepath.Join(restored.dir, "data", "handoff.db"), filepath.Join(in.dir, "data", "master.key")
	contains(t, in.do("backup", file), "master key is not in it", masterKeyFile)
	again := in.try("backup", file)
	equal(t, again.code, exitFailure)
	contains(t, again.stderr, "name a new file")

	keyless := restored.try("serve")
	equal(t, keyless.code, exitFailure)
	contains(t, keyless.stderr, "needs the master key")

	masterKey, err := os.ReadFile(masterKeyFile)
	check(t, err)
	restored.write("data/master.key", string(masterKey))
	p := restored.serve()
	equal(t, p.agent(key).call("check_request", arguments{"request_id": id}).Status, "pending")
	equal(t, get(t, p.url+"/.well-known/jwks.json"), get(t, original.url+"/.well-known/jwks.json"))
}

func TestBackupOfPostgresPointsToPgDump(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "postgres://u:SECRET@127.0.0.1:1/handoff", "")
	got := in.try("backup", filepath.Join(in.dir, "copy.db"))
	equal(t, got.code, exitFailure)
	contains(t, got.stderr, "pg_dump", "master_key")
	lacks(t, got.stderr, "SECRET")
}
