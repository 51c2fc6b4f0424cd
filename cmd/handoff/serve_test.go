package main

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func TestShippedConfig(t *testing.T) {
	t.Parallel()
	shipped, err := os.ReadFile("../../config.yaml")
	check(t, err)
	in := install{t, t.TempDir()}
	in.write("config.yaml", string(shipped))

	first := in.serve("HANDOFF_LISTEN=127.0.0.1:0")
	key := first.waitFor(&first.stdout, `HANDOFF_KEY=(\S+)\n`)
	contains(t, first.stdout.String(), "Whoever can read this output can answer", first.url+"/mcp")
	get(t, first.url+"/readyz")
	id := first.agent(key).ask(arguments{"kind": "approval", "task": "Ship the release"})
	first.waitFor(&first.stdout, id+"  "+regexp.QuoteMeta(first.url)+`/a/\S+  .*Ship the release`)
	equal(t, first.stop(os.Interrupt), 0)
	if log := first.stderr.String(); strings.Contains(log, key) || strings.Contains(log, "/a/") {
		t.Error("the key or a link is in the log")
	}

	second := in.serve("HANDOFF_LISTEN=127.0.0.1:0")
	equal(t, second.agent(key).call("cancel_request", arguments{"request_id": id}).Status, "cancelled")
	equal(t, second.stop(syscall.SIGTERM), 0)
	if strings.Contains(second.stdout.String(), "HANDOFF_KEY") {
		t.Error("a second first key was printed")
	}
}

func TestServeWithoutDefaultRoute(t *testing.T) {
	t.Parallel()
	p := newInstall(t, "", "routes: {ops: {console: true}}").serve()
	p.waitFor(&p.stderr, "keys create NAME --route")
}

func TestTakenPortChangesNothing(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer taken.Close()
	in := install{t, t.TempDir()}
	in.write("config.yaml", "listen: "+taken.Addr().String())

	got := in.try("serve")
	equal(t, got.code, exitFailure)
	equal(t, got.stdout, "")
	contains(t, got.stderr, taken.Addr().String(), "set listen")
	if _, err := os.Stat(filepath.Join(in.dir, "data")); err == nil {
		t.Error("a database was made")
	}
}
