package policy

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
)

var gitStatus = [][]string{{"git", "status"}}

func TestOnlyOnePlainCommandMatches(t *testing.T) {
	for _, command := range []string{"git status", "  git\tstatus -s\n", `git "status" 'a;b' "c d" HEAD~1 ./... --x=y`, "git status 'a\nb'"} {
		if !startsWithOneOf(command, gitStatus) {
			t.Errorf("%q was not admitted", command)
		}
	}
	for _, tail := range []string{
		"es", ";", "; id", " && id", " || id", " | id", " &", "\nid", "\rid", " $(id)", " `id`", ` "$(id)"`, " $HOME", " ${x:=y}", " $((1))", ` $'\x41'`,
		" > out", " < in", " 2>&1", " <(id)", " <<E\nE", " *", " {a,b}", " ~", " ~root", " a=~", " =id", " # x", " \\\nid", " \x00", " 'open",
	} {
		if startsWithOneOf("git status"+tail, gitStatus) {
			t.Errorf("%q was admitted", "git status"+tail)
		}
	}
	for _, command := range []string{"", "git", "A=b git status", "! git status", "time git status", "(git status)", "{ git status; }", "'git status'", "./git status"} {
		if startsWithOneOf(command, gitStatus) {
			t.Errorf("%q was admitted", command)
		}
	}
}

// The judge is bash itself. Each admitted command runs in an empty folder with no
// PATH, where git only prints its arguments, so anything else that it did would
// show as other output or as a file.
func TestAnAdmittedCommandNeverRunsASecond(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("skipping: bash is not on PATH")
	}
	pieces := []string{
		" ", " ", " ", "\t", "\n", "\r", "x", "-s", "second", "second", "'", "'", `"`, `"`, "'a b'", `\`, ";", "&", "|", "&&", "$", "$(", "(", ")", "`",
		"${", "{", "}", ",", "<", ">", "#", "!", "*", "=", "~", "é", "\u00a0", "\u2028",
	}
	random := rand.New(rand.NewPCG(1, 2))
	script := `git() { printf '%s|' "$@"; echo; }; second() { echo SECOND; }; PATH=` + "\n"
	var want strings.Builder
	admitted := 0
	for range 30_000 {
		command := "git status"
		for range 1 + random.IntN(8) {
			command += pieces[random.IntN(len(pieces))]
		}
		if !startsWithOneOf(command, gitStatus) {
			continue
		}
		admitted++
		script += "eval '" + strings.ReplaceAll(command, "'", `'\''`) + "'\n"
		words, _ := plainWords(command)
		want.WriteString(strings.Join(words[1:], "|") + "|\n")
	}
	if admitted < 500 {
		t.Fatalf("only %d commands were admitted, which proves little", admitted)
	}
	shell := exec.CommandContext(t.Context(), bash, "--norc", "-s")
	shell.Dir, shell.Env, shell.Stdin = t.TempDir(), []string{}, strings.NewReader(script)
	output, err := shell.CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	// The matcher leaves backslashes in double quotes as they were written.
	plain := strings.NewReplacer(`\`, "")
	got, wanted := strings.Split(plain.Replace(string(output)), "|\n"), strings.Split(plain.Replace(want.String()), "|\n")
	for i := range wanted {
		if i >= len(got) || got[i] != wanted[i] {
			t.Fatalf("bash ran %q where the matcher saw %q", got[min(i, len(got)-1)], wanted[i])
		}
	}
	if files, _ := os.ReadDir(shell.Dir); len(files) > 0 {
		t.Errorf("a command wrote %s", files[0].Name())
	}
}
