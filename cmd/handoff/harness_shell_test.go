package main

import (
	"os"
	"syscall"
	"testing"
)

// A shell runs the agent's commands as processes, with one relay and key.
type shell struct {
	t        *testing.T
	url, key string
}

func (tm *team) shell() shell { return shell{tm.t, tm.relay.url, tm.credentials.Key} }

func (tm *team) shellWith(name string, keyFlags ...string) shell {
	return shell{tm.t, tm.relay.url, tm.key(name, keyFlags...).Key}
}

// A job is a command that a shell started.
type job struct{ *process }

func (s shell) env() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HANDOFF_URL=" + s.url, "HANDOFF_KEY=" + s.key, "CLAUDE_PROJECT_DIR=/srv/app"}
}

func (s shell) start(stdin string, args ...string) job {
	s.t.Helper()
	p := newProcess(s.t, s.env(), args...)
	// The hook gives its event little time to arrive, and a file is there at once.
	file, err := os.Open(install{s.t, s.t.TempDir()}.write("stdin", stdin))
	check(s.t, err)
	defer file.Close()
	p.cmd.Stdin = file
	p.start(syscall.SIGKILL)
	return job{p}
}

func (s shell) ask(args ...string) job {
	s.t.Helper()
	return s.start("", append([]string{"ask"}, args...)...)
}

// end waits for the job to end by itself.
func (j job) end() outcome {
	j.t.Helper()
	code := j.exitCode()
	return outcome{code, j.stdout.String(), j.stderr.String()}
}

// fails waits for an exit code and a message, with nothing on stdout.
func (j job) fails(code int, message string) {
	j.t.Helper()
	got := j.end()
	contains(j.t, got.stderr, message)
	equal(j.t, got, outcome{code, "", got.stderr})
}
