//go:build unix

package main

import (
	"syscall"
	"testing"
)

func TestHangUpReloadsTheConfig(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "routes: {default: {console: true}}\nretention: ${file:keep for}")
	in.write("keep for", "\ufeff30d\r\n")
	p := in.serve()
	reload := func(logged string) {
		t.Helper()
		check(t, p.cmd.Process.Signal(syscall.SIGHUP))
		p.waitFor(&p.stderr, logged)
	}
	in.write("keep for", "40d\n")
	reload(`(?s)after a restart" keys=retention\n.*reloaded people`)
	in.write("keep for", "\n")
	reload("nothing was changed.*keep for is empty")
	in.edit("keep for", "absent")
	reload("nothing was changed.*cannot read the file.*absent")
	in.write("config.yaml", "slack: {bot_token: xoxb-1, app_token: xapp-1}\npeople: {ana: {slack: U012AB3CD}}\nroutes: {default: {people: [ana]}}")
	reload("nothing was changed.*needs slack.*restart")
	in.write("config.yaml", "routes: {default: {console: true, approvals: ${UNSET_QUORUM}}}")
	reload("nothing was changed.*UNSET_QUORUM, which is unset")
	in.write("config.yaml", "")
	reload("nothing was changed.*has no routes")
	equal(t, p.stop(syscall.SIGTERM), 0)
}
