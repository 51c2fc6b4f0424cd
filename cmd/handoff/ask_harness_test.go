package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/handoff/handoff/bots/bottest"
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

func (s shell) start(stdin string, args ...string) job {
	s.t.Helper()
	program, err := os.Executable()
	check(s.t, err)
	p := &process{t: s.t, cmd: exec.Command(program, args...), exited: make(chan struct{})}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = strings.NewReader(stdin), &p.stdout, &p.stderr
	p.cmd.Env = []string{asProgram + "=1", "GORACE=halt_on_error=1 atexit_sleep_ms=0", "HANDOFF_URL=" + s.url, "HANDOFF_KEY=" + s.key}
	check(s.t, p.cmd.Start())
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // end reads the exit code
	}()
	s.t.Cleanup(func() { p.stop(syscall.SIGKILL) })
	return job{p}
}

func (s shell) ask(args ...string) job {
	s.t.Helper()
	return s.start("", append([]string{"ask"}, args...)...)
}

// end waits for the job to end by itself.
func (j job) end() outcome {
	j.t.Helper()
	code := j.stop(syscall.Signal(0))
	return outcome{code, j.stdout.String(), j.stderr.String()}
}

// fails waits for an exit code and a message, with nothing on stdout.
func (j job) fails(code int, message string) {
	j.t.Helper()
	got := j.end()
	holds(j.t, got.stderr, message)
	equal(j.t, got, outcome{code, "", got.stderr})
}

// tapSlack and tapDiscord press a button as ana, once a prompt with these words has it.
func (tm *team) tapSlack(words, label string) {
	tm.t.Helper()
	m, err := tm.slack.Await(patient(tm.t), func(m bottest.SlackMessage) bool {
		for _, b := range m.Buttons {
			if b.Label == label {
				return strings.Contains(m.Shown, words)
			}
		}
		return false
	})
	check(tm.t, err)
	check(tm.t, tm.slack.Click(patient(tm.t), m, label, anaSlack))
}

func (tm *team) tapDiscord(words, label string) {
	tm.t.Helper()
	m, err := tm.discord.Await(patient(tm.t), anaDiscord, func(m bottest.DiscordMessage) bool {
		for _, b := range m.Buttons {
			if b.Label == label {
				return strings.Contains(m.Content, words)
			}
		}
		return false
	})
	check(tm.t, err)
	_, err = tm.discord.Click(patient(tm.t), m, label, anaDiscord)
	check(tm.t, err)
}

// fillIn opens a form on a Discord prompt, and sends it as ana.
func (tm *team) fillIn(words, label, text string) {
	tm.t.Helper()
	form, err := tm.discord.Click(patient(tm.t), tm.discordPrompt(anaDiscord, words), label, anaDiscord)
	check(tm.t, err)
	_, err = tm.discord.Submit(patient(tm.t), form.Modal, text, anaDiscord)
	check(tm.t, err)
}

// promptSays waits until the Slack prompt with these words shows a state.
func (tm *team) promptSays(words, state string) {
	tm.t.Helper()
	_, err := tm.slack.Await(patient(tm.t), func(m bottest.SlackMessage) bool {
		return strings.Contains(m.Shown, words) && strings.Contains(m.Shown, state)
	})
	check(tm.t, err)
}

// restartInPlace brings the relay back on the address that its waiters know.
func (tm *team) restartInPlace(signal os.Signal) {
	tm.t.Helper()
	settings, err := os.ReadFile(filepath.Join(tm.dir, "config.yaml"))
	check(tm.t, err)
	tm.write("config.yaml", strings.Replace(string(settings), "listen: 127.0.0.1:0", "listen: "+strings.TrimPrefix(tm.relay.url, "http://"), 1))
	tm.relay.stop(signal)
	tm.start()
}
