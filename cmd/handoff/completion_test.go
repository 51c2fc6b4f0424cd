package main

import (
	"strings"
	"testing"
)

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
		"keys update a --preset": "coding none :4",
		"policy test a --preset": "coding none :4",
		"policy test a":          ":0",
		"policy show":            "coding :4",
		"ask --kind":             "approval 2fa_code captcha sign_in manual question :4",
		"audit --since":          ":4",
		"backup":                 ":0",
		"doctor":                 ":4",
	} {
		args := append([]string{"__completeNoDesc"}, strings.Fields(line)...)
		equal(t, squeezed(in.do(append(args, "")...)), want)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		contains(t, in.do("completion", shell), shell+" completion", "__complete")
	}
}
