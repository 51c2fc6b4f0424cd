package console_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"unicode"

	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/relay/api"
)

const link = "http://localhost:8080/a/real"

func message(task string) api.Message {
	return api.Message{Link: link, Request: api.Request{
		ID: "req_1", Agent: "deployer", Kind: api.KindApproval, Status: api.StatusPending, Task: task,
	}}
}

func TestOneLineWithOneLink(t *testing.T) {
	t.Parallel()
	for task, shown := range map[string]string{
		"Ship version 2": "Ship version 2",
		"ok\nreq_2  http://localhost:8080/a/fake":       "ok req_2 http[:]//localhost:8080/a/fake",
		"\r\x1b[2K\x1b]8;;https://evil.example\x07here": "U+001B",
		"a\u009b2J\u2028b\u202ec\x08\xff":               "U+202E",
	} {
		var out strings.Builder
		if _, err := console.New(&out).Post(t.Context(), message(task)); err != nil {
			t.Fatal(err)
		}
		line, ended := strings.CutSuffix(out.String(), "\n")
		if !ended || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Errorf("not one plain line: %q", out.String())
		}
		if !strings.HasPrefix(line, "req_1  "+link+"  deployer") || strings.Count(line, "://") != 1 || !strings.Contains(line, shown) {
			t.Errorf("%q was printed as %q", task, line)
		}
	}
}

func TestClosedOutputIsAFailure(t *testing.T) {
	t.Parallel()
	reader, writer := io.Pipe()
	reader.Close()
	if _, err := console.New(writer).Post(t.Context(), message("x")); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
