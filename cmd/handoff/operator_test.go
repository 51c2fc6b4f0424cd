package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// squeezed drops the padding of a table or a list.
func squeezed(text string) string { return strings.Join(strings.Fields(text), " ") }

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in:\n%s", part, text)
		}
	}
}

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
			holds(t, got.stdout+got.stderr, "no database at "+filepath.Join(in.dir, "data", "handoff.db"))
		}
	}
	in.do("__complete", "keys", "revoke", "")
	files, err := os.ReadDir(in.dir)
	check(t, err)
	equal(t, len(files), 1)
}

func TestManifestNeedsNoConfig(t *testing.T) {
	t.Parallel()
	var manifest struct {
		Settings struct {
			SocketMode bool `json:"socket_mode_enabled"`
		}
	}
	check(t, json.Unmarshal([]byte(newInstall(t, "", "not: valid").do("manifest")), &manifest))
	equal(t, manifest.Settings.SocketMode, true)
}

func TestCompletion(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "routes: {default: {console: true}, ops: {console: true}}")
	for _, name := range []string{"busy", "gone", "held"} {
		in.key(name)
	}
	in.do("keys", "revoke", "gone")
	in.do("keys", "pause", "held")
	// The last line tells the shell whether to offer files (0) or not (4).
	for line, want := range map[string]string{
		"keys rotate":            "busy held :4",
		"keys pause":             "busy :4",
		"keys resume":            "held :4",
		"keys revoke busy":       ":4",
		"keys create a --route":  "default ops :4",
		"keys update a --plan":   "pro free :4",
		"keys update a --policy": ":0",
		"ask --kind":             "approval 2fa_code captcha sign_in manual question :4",
		"audit --since":          ":4",
		"backup":                 ":0",
		"doctor":                 ":4",
	} {
		args := append([]string{"__completeNoDesc"}, strings.Fields(line)...)
		equal(t, squeezed(in.do(append(args, "")...)), want)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		holds(t, in.do("completion", shell), shell+" completion", "__complete")
	}
}
