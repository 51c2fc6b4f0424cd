package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPatchNamesEveryFileItTouches(t *testing.T) {
	for body, want := range map[string]string{
		"*** Add File: a\n+x\n*** Add File: ./b c\n+*** Delete File: text": "Write /app/a,/app/b c",
		"*** Update File: a\n*** Move to: ../b\n@@\n-x\n+y":                "Edit /app/a,/app/../b",
		"*** Add File: a\r\n+x\r\n \t*** Delete File: /etc/hosts \r":       "Edit /app/a,/etc/hosts",
		"*** Delete File:a\n*** Add File: a\n+x\n*** Add File: b\ufeff":    "Edit /app/a,/app/b",
	} {
		text := "*** Begin Patch\n" + body + "\n*** End Patch"
		tool, raw, paths, err := readPatch(text, "/app")
		var input patchInput
		if err == nil {
			err = json.Unmarshal(raw, &input)
		}
		got := tool + " " + filepath.ToSlash(strings.Join(append([]string{input.File}, paths...), ","))
		if err != nil || got != want || input.Patch != text {
			t.Errorf("%q: got %s with %s, %v; want %s", body, got, raw, err, want)
		}
	}
}

func TestAPatchWithoutAPathIsRefused(t *testing.T) {
	for _, text := range []string{"", "--- a\n+++ b\n", "*** Add File: a\n*** Delete File: \n"} {
		if _, _, _, err := readPatch(text, "/app"); err == nil {
			t.Errorf("%q was read", text)
		}
	}
}
