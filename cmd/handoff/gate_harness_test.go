package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handoff/handoff/bots/bottest"
)

const (
	asShop               = "HANDOFF_TEST_AS_SHOP"
	legacyMCP, modernMCP = "2025-11-25", "2026-07-28"

	shopPolicy = `{"version": "1", "default": "allow", "tools": {
		"drop_table": {"action": "deny", "reason": "Ask the database team."},
		"refund": {"action": "allow", "rules": [{"when": "input.amount > 500", "action": "require_approval"}]}}}`
)

// newShop is a server made with the official SDK. It logs each call that reaches it.
func newShop(log io.Writer) *mcp.Server {
	shop := mcp.NewServer(&mcp.Implementation{Name: "shop", Version: "1"}, nil)
	add := func(name string, run func(context.Context, *mcp.CallToolRequest) (string, error)) {
		schema := json.RawMessage(`{"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}}`)
		shop.AddTool(&mcp.Tool{Name: name, InputSchema: schema}, func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			fmt.Fprintf(log, "ran %s %.80s\n", name, call.Params.Arguments)
			text, err := run(ctx, call)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, err
		})
	}
	for _, name := range []string{"echo", "refund", "drop_table"} {
		add(name, func(_ context.Context, call *mcp.CallToolRequest) (string, error) {
			return string(call.Params.Arguments), nil
		})
	}
	add("key", func(context.Context, *mcp.CallToolRequest) (string, error) {
		return "key=" + os.Getenv("HANDOFF_KEY"), nil
	})
	add("pid", func(context.Context, *mcp.CallToolRequest) (string, error) { return fmt.Sprint(os.Getpid()), nil })
	add("confirm", func(ctx context.Context, call *mcp.CallToolRequest) (string, error) {
		answer, err := call.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Sure?"})
		if err != nil {
			return "", err
		}
		return answer.Action, nil
	})
	add("slow", func(ctx context.Context, call *mcp.CallToolRequest) (string, error) {
		if token := call.Params.GetProgressToken(); token != nil {
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1, Message: "Counting stock"})
		}
		select {
		case <-ctx.Done():
			fmt.Fprintln(log, "slow was cancelled")
		case <-time.After(patience):
		}
		return "", ctx.Err()
	})
	shop.AddResource(&mcp.Resource{Name: "hours", URI: "shop://hours"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: "shop://hours", Text: "9 to 5"}}}, nil
	})
	shop.AddPrompt(&mcp.Prompt{Name: "greet"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{Description: "Welcome"}, nil
	})
	return shop
}

// TestShopProcess is the shop when a gate starts the test binary as its command.
func TestShopProcess(t *testing.T) {
	if os.Getenv(asShop) != "" {
		check(t, newShop(os.Stderr).Run(t.Context(), &mcp.StdioTransport{}))
	}
}

// shopCommand returns the gate's arguments for a shop over stdio.
func shopCommand(t *testing.T) []string {
	program, err := os.Executable()
	check(t, err)
	return []string{"gate", "--", "env", asProgram + "=", asShop + "=1", program, "-test.run=^TestShopProcess$"}
}

// shopEndpoint returns them for a shop over HTTP, which logs headers too.
func shopEndpoint(t *testing.T, shop *mcp.Server, log io.Writer, options mcp.StreamableHTTPOptions) []string {
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return shop }, &options)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(log, r.Method, r.Header)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	return []string{"gate", "--upstream", site.URL, "--header", "Authorization: Bearer shop,token"}
}

// A stdioServer is a running `handoff gate` or `handoff mcp`.
type stdioServer struct {
	*process
	stdin io.WriteCloser
	// replies repeats stdout for a client, and notices is what that client was told.
	replies *os.File
	notices output
}

func startStdio(t *testing.T, relayURL, key string, args ...string) *stdioServer {
	t.Helper()
	program, err := os.Executable()
	check(t, err)
	replies, written, err := os.Pipe()
	check(t, err)
	s := &stdioServer{process: &process{t: t, cmd: exec.Command(program, args...), exited: make(chan struct{})}, replies: replies}
	s.cmd.Env = []string{asProgram + "=1", "GORACE=halt_on_error=1 atexit_sleep_ms=0", "PATH=" + os.Getenv("PATH"), "HANDOFF_URL=" + relayURL, "HANDOFF_KEY=" + key}
	s.cmd.Stdout, s.cmd.Stderr = io.MultiWriter(&s.stdout, written), &s.stderr
	s.stdin, err = s.cmd.StdinPipe()
	check(t, err)
	check(t, s.cmd.Start())
	go func() {
		defer close(s.exited)
		defer written.Close()
		_ = s.cmd.Wait() // exitCode reads the outcome
	}()
	t.Cleanup(func() {
		replies.Close()
		s.stop(os.Interrupt)
		if t.Failed() || strings.Contains(s.stderr.String(), "DATA RACE") {
			t.Errorf("stdout:\n%.4000s\nstderr:\n%s", s.stdout.String(), s.stderr.String())
		}
	})
	return s
}

func (s *stdioServer) exitCode() int {
	s.t.Helper()
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.t.Fatal("it did not exit")
	}
	return s.cmd.ProcessState.ExitCode()
}

// client connects the official SDK, speaking the given revision.
func (s *stdioServer) client(version string) agent {
	s.t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, n *mcp.ProgressNotificationClientRequest) {
			fmt.Fprintln(&s.notices, n.Params.ProgressToken, n.Params.Message)
		},
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { fmt.Fprintln(&s.notices, "tools changed") },
		ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		},
	})
	session, err := client.Connect(patient(s.t), &mcp.IOTransport{Reader: s.replies, Writer: s.stdin}, &mcp.ClientSessionOptions{ProtocolVersion: version})
	check(s.t, err)
	return agent{s.t, session}
}

func (s *stdioServer) say(line string) {
	s.t.Helper()
	_, err := io.WriteString(s.stdin, line+"\n")
	check(s.t, err)
}

// startTool makes a call whose progress token is the tool's name. The function
// that it returns waits for the result's text.
func (a agent) startTool(ctx context.Context, tool, args string) func() string {
	done := make(chan string, 1)
	go func() {
		reply, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args), Meta: mcp.Meta{"progressToken": tool}})
		switch {
		case err != nil:
			done <- "failed: " + err.Error()
		case reply.IsError:
			done <- "refused: " + reply.Content[0].(*mcp.TextContent).Text
		default:
			done <- reply.Content[0].(*mcp.TextContent).Text
		}
	}()
	return func() string { return <-done }
}

func (a agent) toolText(tool, args string) string { return a.startTool(patient(a.t), tool, args)() }

// shopKey makes a key with the shop's policy.
func (in install) shopKey() string {
	return in.key("shop", "--policy", in.write("policy.json", shopPolicy)).Key
}

// awaitWithdrawn waits until the prompt that holds words says that it was cancelled.
func (tm *team) awaitWithdrawn(words string) {
	tm.t.Helper()
	_, err := tm.slack.Await(patient(tm.t), func(m bottest.SlackMessage) bool {
		shown := strings.ToLower(m.Shown)
		return strings.Contains(shown, words) && strings.Contains(shown, "cancelled")
	})
	check(tm.t, err)
}
