package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAMistakenFolderIsLeftAlone(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	for code, commands := range map[int][][]string{
		0:           {{"keys", "list"}, {"doctor", "--send"}},
		exitFailure: {{"audit"}, {"backup", filepath.Join(in.dir, "copy.db")}, {"keys", "revoke", "a"}, {"keys", "rotate", "a"}},
	} {
		for _, args := range commands {
			got := in.try(args...)
			equal(t, got.code, code)
			contains(t, got.stdout+got.stderr, "no database at "+filepath.Join(in.dir, "data", "handoff.db"))
		}
	}
	in.do("__complete", "keys", "revoke", "")
	files, err := os.ReadDir(in.dir)
	check(t, err)
	equal(t, len(files), 1)
}

func TestOtherMissingFilesAreNotAnEmptyListOfKeys(t *testing.T) {
	t.Parallel()
	keyless := newInstall(t, "", "")
	keyless.key("a")
	check(t, os.Remove(filepath.Join(keyless.dir, "data", "master.key")))
	for want, in := range map[string]install{
		"cannot read the config":    {t, t.TempDir()},
		"needs the master key":      keyless,
		"cannot reach the database": newInstall(t, "postgres:///handoff?host="+t.TempDir(), ""),
	} {
		got := in.try("keys", "list")
		equal(t, got.code, exitFailure)
		contains(t, got.stderr, want)
	}
}
