package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
)

// asProgram makes the test binary run as handoff itself, so that a relay has
// its own environment and meets real signals with no build step.
const asProgram = "HANDOFF_TEST_AS_PROGRAM"

// patience is long because it only matters when a test is failing.
const patience = time.Minute

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// An outcome is what a finished command left behind.
type outcome struct {
	code           int
	stdout, stderr string
}

// handoff runs one command in this process.
func handoff(t *testing.T, args ...string) outcome {
	var stdout, stderr output
	code := run(patient(t), args, strings.NewReader(""), &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

// An install is a folder with a config.yaml.
type install struct {
	t   *testing.T
	dir string
}

// newInstall adds a free port and the database to the given settings.
func newInstall(t *testing.T, databaseURL, settings string) install {
	settings += "\nlisten: 127.0.0.1:0\n"
	if databaseURL != "" {
		masterKey := base64.StdEncoding.EncodeToString([]byte(rand.Text() + rand.Text())[:32])
		settings += fmt.Sprintf("database_url: %q\nmaster_key: %q\n", databaseURL, masterKey)
	}
	in := install{t, t.TempDir()}
	in.write("config.yaml", settings)
	return in
}

func (in install) write(name, content string) (path string) {
	in.t.Helper()
	path = filepath.Join(in.dir, name)
	check(in.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (in install) try(args ...string) outcome {
	return handoff(in.t, append([]string{"--config", filepath.Join(in.dir, "config.yaml")}, args...)...)
}

// do runs a command that must succeed, and returns what it printed.
func (in install) do(args ...string) string {
	in.t.Helper()
	got := in.try(args...)
	if got.code != 0 {
		in.t.Fatalf("handoff %q exited %d: %s", args, got.code, got.stderr)
	}
	return got.stdout
}

func (in install) key(name string, flags ...string) relay.Credentials {
	in.t.Helper()
	var made relay.Credentials
	check(in.t, json.Unmarshal([]byte(in.do(append([]string{"keys", "create", name, "--json"}, flags...)...)), &made))
	return made
}

// A process is a running `handoff serve`.
type process struct {
	t              *testing.T
	url            string
	stdout, stderr output
	cmd            *exec.Cmd
	exited         chan struct{}
}

// serve starts a relay that sees no variables but env, and waits until it answers.
func (in install) serve(env ...string) *process {
	t := in.t
	t.Helper()
	program, err := os.Executable()
	check(t, err)
	p := &process{t: t, cmd: exec.Command(program, "serve"), exited: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = in.dir, &p.stdout, &p.stderr
	p.cmd.Env = append([]string{asProgram + "=1", "GORACE=halt_on_error=1 atexit_sleep_ms=0"}, env...)
	check(t, p.cmd.Start())
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // stop reads the exit code
	}()
	t.Cleanup(func() {
		p.stop(syscall.SIGKILL)
		if t.Failed() || strings.Contains(p.stderr.String(), "DATA RACE") {
			t.Errorf("the relay's log:\n%s", p.stderr.String())
		}
	})
	p.url = p.await(&p.stderr, `msg=listening .*url=(\S+)`)
	get(t, p.url+"/healthz")
	return p
}

// await returns the pattern's last group once the relay has printed a match.
func (p *process) await(in *output, pattern string) string {
	p.t.Helper()
	expression := regexp.MustCompile(pattern)
	var match []string
	eventually(p.t, pattern, func() bool {
		p.t.Helper()
		select {
		case <-p.exited:
			p.t.Fatalf("the relay exited %d", p.cmd.ProcessState.ExitCode())
		default:
		}
		match = expression.FindStringSubmatch(in.String())
		return match != nil
	})
	return match[len(match)-1]
}

// stop sends a signal and returns the exit code.
func (p *process) stop(signal os.Signal) int {
	p.t.Helper()
	_ = p.cmd.Process.Signal(signal) // it may have ended already
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatalf("the relay outlived %v", signal)
	}
	return p.cmd.ProcessState.ExitCode()
}

// An output can be read while it is being written.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}
