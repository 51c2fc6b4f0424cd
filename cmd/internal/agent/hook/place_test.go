package hook

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

// tree makes files in a new folder. Content that starts with "-> " makes a link.
func tree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := follow(t.TempDir())
	for name, content := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, ok := strings.CutPrefix(content, "-> "); ok && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func describeCall(t *testing.T, cwd, tool, field, value string) api.ToolCall {
	t.Helper()
	input, _ := json.Marshal(map[string]string{field: value})
	call, err := describe(Event{Kind: BeforeCall, Cwd: cwd, Tool: tool, Input: input})
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestACallSaysWhereItsLinksLead(t *testing.T) {
	root := tree(t, map[string]string{
		"app/a.txt": "x", "other/deep/b.txt": "x", "alias": "-> app", "app/out": "-> ../other/deep", "app/my notes": "-> a.txt",
		"app/dangling": "-> ../other/new", "app/loop": "-> loop", "app/sub/up": "-> ../../other",
	})
	for _, names := range [][2]string{{"app", "app"}, {"alias", "alias"}, {"alias", "app"}} {
		t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(root, names[0]))
		cwd := filepath.Join(root, names[1])
		for _, c := range []struct{ tool, value, want string }{
			{"Write", cwd + "/a.txt", ""},
			{"Write", "new/folder/c.txt", ""},
			{"Write", "loop", ""},
			{"Write", cwd + "/out/new/c.txt", "/other/deep/new/c.txt"},
			{"Write", "dangling", "/other/new"},
			{"Write", "out/../c.txt", "/other/c.txt"},
			{"Bash", "cat a.txt 2>/dev/stderr", ""},
			{"Bash", "out/python -V", ""},
			{"Bash", `cat my\ notes`, "/" + names[1] + "/a.txt"},
			{"Bash", `echo x > "out"/'c'`, "/other/deep/c"},
			{"Bash", "sort --output=dangling a.txt", "/other/new"},
			{"Bash", "cd sub && cat up/c", "/other/c"},
			{"Bash", "bash -c 'cat dangling'", "/other/new"},
			{"Bash", "cat sub/*", "/other"},
		} {
			call := describeCall(t, cwd, c.tool, map[string]string{"Write": "file_path", "Bash": "command"}[c.tool], c.value)
			got := ""
			for _, link := range call.Links {
				got += strings.TrimPrefix(link.Target, root)
			}
			if got != c.want || call.Project != cwd || call.Cwd != cwd {
				t.Errorf("%v, %s: links %v in %s, want %q in %s", names, c.value, call.Links, call.Project, c.want, cwd)
			}
		}
	}
}

func TestTooManyLinksAreRefused(t *testing.T) {
	files := map[string]string{}
	for i := range api.MaxLinks + 1 {
		files[fmt.Sprint("app/", i)] = fmt.Sprint("-> ../", i)
	}
	t.Setenv("CLAUDE_PROJECT_DIR", filepath.Join(tree(t, files), "app"))
	if _, err := describe(Event{Tool: "Bash", Input: []byte(`{"command":"cat *"}`)}); err == nil {
		t.Error("some links were left out in silence")
	}
}

func TestACallSaysWhetherItReplacesAFile(t *testing.T) {
	root := tree(t, map[string]string{"a.txt": "x"})
	t.Setenv("CLAUDE_PROJECT_DIR", root)
	replaces := func(tool, file string) bool { return describeCall(t, root, tool, "file_path", file).Replaces }
	if got := []bool{replaces("Write", "a.txt"), replaces("Write", "b.txt"), replaces("Edit", "a.txt")}; !slices.Equal(got, []bool{true, false, false}) {
		t.Error(got)
	}
}

func TestBranchIsReadFromHead(t *testing.T) {
	root := tree(t, map[string]string{
		"app/.git/HEAD": "ref: refs/heads/night/refunds\n", "app/sub/a.txt": "",
		"app/.git/worktrees/fix/HEAD": "ref: refs/heads/fix\r\n", "fix/.git": "gitdir: ../app/.git/worktrees/fix\n",
		"detached/.git/HEAD": strings.Repeat("ab", 20), "reftable/.git/HEAD": "ref: refs/heads/.invalid", "broken/.git": "?",
	})
	for folder, want := range map[string]string{"app": "night/refunds", "app/sub": "night/refunds", "fix": "fix", "detached": "abababa", "reftable": "", "broken": ""} {
		if got := branch(filepath.Join(root, folder)); got != want {
			t.Errorf("%s is on %q, want %q", folder, got, want)
		}
	}
}
