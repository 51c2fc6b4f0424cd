package main

import (
	"net/http"
	"net/url"
	"os"
	"testing"
)

// A demoRun is `handoff demo`, waiting for its answer.
type demoRun struct {
	*process
	link, temp string
}

// startDemo surrounds the demo with settings that would fail it if it read them.
func startDemo(t *testing.T) *demoRun {
	in, d := install{t, t.TempDir()}, &demoRun{temp: t.TempDir()}
	d.process = newProcess(t, []string{"TMPDIR=" + d.temp, "DATABASE_URL=nonsense", "HANDOFF_CONFIG=" + in.write("config.yaml", "nonsense: [")}, "demo")
	d.cmd.Dir = in.dir
	d.start(os.Kill)
	d.link = d.waitFor(&d.stdout, `http://\S+/a/\w+`)
	equal(t, d.leftBehind(), 1)
	return d
}

func (d *demoRun) leftBehind() int {
	entries, err := os.ReadDir(d.temp)
	check(d.t, err)
	return len(entries)
}

// answer does not follow the redirect, which would race with the demo's end.
func (d *demoRun) answer(form url.Values) {
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.PostForm(d.link, form)
	check(d.t, err)
	defer response.Body.Close()
	equal(d.t, response.StatusCode, http.StatusSeeOther)
}

func (d *demoRun) endsCleanly(saying ...string) {
	d.t.Helper()
	code := d.exitCode()
	equal(d.t, d.stderr.String(), "")
	equal(d.t, code, 0)
	contains(d.t, d.stdout.String(), saying...)
	equal(d.t, d.leftBehind(), 0)
}

func TestDemoApproved(t *testing.T) {
	t.Parallel()
	d := startDemo(t)
	contains(t, get(t, d.link), "deploy-bot needs your approval", "Deploy checkout")
	d.answer(url.Values{"button": {"approve"}})
	d.endsCleanly("status    approved", "receipt   eyJ", "request.approved, signature verified", "docs/slack.md", "docs/discord.md")
}

func TestDemoDenied(t *testing.T) {
	t.Parallel()
	d := startDemo(t)
	d.answer(url.Values{"button": {"deny_note"}, "text": {"Not on a Friday"}})
	d.endsCleanly("status    denied", `"Not on a Friday"`, "request.denied, signature verified")
}

func TestDemoInterrupted(t *testing.T) {
	t.Parallel()
	d := startDemo(t)
	check(t, d.cmd.Process.Signal(os.Interrupt))
	d.endsCleanly("Stopped.")
}
