// Package docs_test keeps the manual true to the code.
package docs_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheSecurityPageNamesRealTests(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^func ((?:Test|Fuzz)\w+)\(`)
	repo, exists := os.DirFS(".."), map[string]bool{}
	err := fs.WalkDir(repo, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(repo, path)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			exists[string(match[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`\b(Test|Fuzz)[A-Z]\w*`).FindAllString(read("security.md"), -1)
	if len(named) == 0 {
		t.Fatal("security.md names no test")
	}
	for _, name := range named {
		if !exists[name] {
			t.Errorf("security.md names %s, which does not exist", name)
		}
	}
}

func TestTheCallbacksPageShowsTheCodeThatTheExamplesRun(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("callbacks.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("callbacks.md has no Go code")
	}
	for _, block := range blocks {
		if !strings.Contains(read("example_test.go"), "\n\n"+block[1]+"\n") {
			t.Errorf("callbacks.md has code that example_test.go does not:\n%s", block[1])
		}
	}
}

// read undoes the line ends of a checkout on Windows.
func read(name string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(name))), "\r\n", "\n")
}
