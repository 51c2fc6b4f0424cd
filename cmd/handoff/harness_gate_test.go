package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	asShop               = "HANDOFF_TEST_AS_SHOP"
	legacyMCP, modernMCP = "2025-11-25", "2026-07-28"

	shopPolicy = `{"version": "1", "default": "allow", "tools": {
		"drop_table": {"action": "deny", "reason": "Ask the database team."},
		"refund": {"action": "allow", "rules": [{"when": "input.amount > 500", "action": "require_approval"}]}}}`
)

// newShop is a server made with the official SDK. It logs each call that reaches it.
//
//nolint:staticcheck // sampling and roots are deprecated, but servers still ask for them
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
	add("consult", func(ctx context.Context, call *mcp.CallToolRequest) (string, error) {
		roots, err := call.Session.ListRoots(ctx, nil)
		if err != nil {
			return "", err
		}
		sample, err := call.Session.CreateMessage(ctx, &mcp.CreateMessageParams{SystemPrompt: roots.Roots[0].URI, MaxTokens: 1})
		if err != nil {
			return "", err
		}
		return sample.Content.(*mcp.TextContent).Text, nil
	})
	add("slow", func(ctx context.Context, call *mcp.CallToolRequest) (string, error) {
		if token := call.Params.GetProgressToken(); token != nil {
			_ = call.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: 1, Message: "Counting stock"})
		}
		select {
		case <-ctx.Done():
			fmt.Fprintln(log, "slow was cancelled")
		case <-time.After(testTimeout):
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
	replies, written, err := os.Pipe()
	check(t, err)
	s := &stdioServer{process: newProcess(t, shell{t, relayURL, key}.env(), args...), replies: replies}
	s.cmd.Stdout = io.MultiWriter(&s.stdout, written)
	s.stdin, err = s.cmd.StdinPipe()
	check(t, err)
	s.start(os.Interrupt) // a gate that was killed would leave its server behind
	go func() {
		<-s.exited
		written.Close()
	}()
	t.Cleanup(func() { replies.Close() })
	return s
}

// client connects the official SDK, speaking the given revision.
//
//nolint:staticcheck // as in newShop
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
		CreateMessageHandler: func(_ context.Context, r *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
			return &mcp.CreateMessageResult{Role: "assistant", Content: &mcp.TextContent{Text: "I have read " + r.Params.SystemPrompt}}, nil
		},
	})
	client.AddRoots(&mcp.Root{URI: "file:///stock"})
	session, err := client.Connect(testContext(s.t), &mcp.IOTransport{Reader: s.replies, Writer: s.stdin}, &mcp.ClientSessionOptions{ProtocolVersion: version})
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

func (a agent) toolText(tool, args string) string { return a.startTool(testContext(a.t), tool, args)() }

// shopKey makes a key with the shop's policy.
func (in install) shopKey() string {
	return in.key("shop", "--policy", in.write("policy.json", shopPolicy)).Key
}
