package mcpserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func TestEachResultFitsItsSchemaAndEqualsItsText(t *testing.T) {
	s := newSite(t)
	session := s.connect(s.key, nil)
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	unused, readOnly := map[string]*sdk.Tool{}, ""
	for _, tool := range listed.Tools {
		unused[tool.Name] = tool
		if tool.Annotations.ReadOnlyHint {
			readOnly += tool.Name + " "
		}
	}
	if readOnly != "check_inbox list_requests usage_and_upgrade weekly_report " {
		t.Errorf("read-only tools: %s", readOnly)
	}
	use := func(name, arguments string) api.Result {
		t.Helper()
		result, text := call(t, session, name, arguments)
		raw, _ := json.Marshal(unused[name].OutputSchema)
		schema, err := decode[*jsonschema.Schema](t, string(raw)).Resolve(nil)
		if err == nil {
			err = schema.Validate(result.StructuredContent)
		}
		if err != nil || !reflect.DeepEqual(result.StructuredContent, decode[any](t, text)) {
			t.Errorf("%s gave %s: %v", name, text, err)
		}
		delete(unused, name)
		return decode[api.Result](t, text)
	}

	id := use("request_human", `{"kind": "2fa_code", "task": "x", "ttl_seconds": 60.0, "url": null}`).RequestID
	s.answer(s.prompt(), api.Input{Action: api.ActionCode, Text: "007311"})
	if code := use("check_request", fmt.Sprintf(`{"request_id": %q}`, id)).Code; code != "007311" {
		t.Errorf("code = %q", code)
	}
	use("cancel_request", fmt.Sprintf(`{"handoff_id": %q}`, use("request_handoff", `{"task": "x"}`).HandoffID))
	use("register_agent", `{"handle": "h"}`)
	use("check_inbox", `{}`)
	use("list_requests", `{}`)
	use("notify_human", `{"text": "x"}`)
	use("usage_and_upgrade", `{}`)
	use("weekly_report", `{}`)
	for name, tool := range unused {
		if tool.OutputSchema != nil {
			t.Errorf("%s was not tried", name)
		}
	}
}

func TestBadArgumentsAreNamedAlikeOnMCPAndREST(t *testing.T) {
	s := newSite(t)
	session := s.connect(s.key, nil)
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	for arguments, want := range map[string]string{
		`{"kind": "manual", "task": "x", "ttl": 5}`:                             "is not an argument of this tool, which takes kind, task",
		`{"kind": "manual", "task": "x", "Task": "y"}`:                          "is not an argument",
		`{"kind": "manual", "task": "x", "task": "y"}`:                          "task has the same key twice",
		`{"kind": "manual", "task": 5}`:                                         "task must be a JSON string",
		`{"kind": "manual", "task": "x", "ttl_seconds": "soon"}`:                "ttl_seconds must be a JSON integer",
		`{"kind": "question", "task": "x", "options": [1, 2]}`:                  "options must be a JSON array of strings",
		`{"kind": "manual", "task": "\ud800"}`:                                  "task is not valid JSON",
		`{"kind": "manual", "task": "\u0000"}`:                                  "task holds a NUL",
		`{"kind": "approval", "task": "x", "action": {"a": 1, "a": 2}}`:         "action has the same key twice",
		`{"kind": "approval", "task": "x", "action": {"id": 9007199254740993}}`: "action has a number beyond",
		`{"kind": "manual", "task": "x", "context": ` + nested(64) + `}`:        "context is nested over 64 deep",
	} {
		result, text := call(t, session, "request_human", arguments)
		if !result.IsError || result.StructuredContent != nil || !strings.HasPrefix(text, "invalid_argument: ") || !strings.Contains(text, want) {
			t.Errorf("%.70s: got %s, want %q", arguments, text, want)
		}
		s.run("request_human", arguments).want(t, 400, want)
	}
	s.run("request_human", `{"kind": "manual", "task": "x", "context": `+nested(63)+`}`).want(t, 200, "pending")
	s.run("request_human", strings.Repeat("[", 1<<20)).want(t, 400, "nested over 64")
	s.run("request_human", `["manual"]`).want(t, 400, "one JSON object")
	s.run("request_human", "{\"kind\": \"manual\", \"task\": \"\xff\"}").want(t, 400, "UTF-8")
}

func TestOneClientCannotCancelAnothersCall(t *testing.T) {
	s := newSite(t)
	waiting := make(chan reply)
	go func() {
		waiting <- s.rpc(s.key, `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "request_human", "arguments": {"kind": "2fa_code", "task": "x", "wait_seconds": 45}}}`)
	}()
	m, other := s.prompt(), s.newKey(relay.KeyOptions{})
	for _, method := range []string{`"method": "notifications/cancelled"`, `"METHOD": "notifications\/cancelled"`} {
		s.rpc(other, `{"jsonrpc": "2.0", `+method+`, "params": {"requestId": 1}}`).want(t, 202, "")
	}
	// A cancellation takes effect before its 202, and a cancelled call is given no code.
	s.answer(m, api.Input{Action: api.ActionCode, Text: "007311"})
	(<-waiting).want(t, 200, `"code":"007311"`)
}

func TestPermissionPromptAnswersInOneTextBlockAndReportsProgress(t *testing.T) {
	s := newSite(t)
	progress := make(chan struct{})
	reported := sync.OnceFunc(func() { close(progress) })
	session := s.connect(s.key, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { reported() },
	})
	go func() {
		m := s.prompt()
		<-progress
		s.answer(m, api.Input{Action: api.ActionApprove})
		s.answer(s.prompt(), api.Input{Action: api.ActionDeny, Text: "no"})
	}()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for _, c := range [][2]string{
		{`{"tool_name": "pay", "input": {"id": 12345678901234567890}, "tool_use_id": "a", "newer": 1}`, `{"behavior":"allow","updatedInput":{"id":12345678901234567890}}`},
		{`{"tool_name": "pay", "input": {"id": 12345678901234567890}, "tool_use_id": "a"}`, `{"behavior":"deny","message":"Denied by ana: no"}`},
		{`{"tool_name": 5}`, `{"behavior":"deny","message":"invalid_argument: tool_name must be a JSON string"}`},
	} {
		params := &sdk.CallToolParams{Name: "permission_prompt", Arguments: json.RawMessage(c[0]), Meta: sdk.Meta{"progressToken": 7}}
		result, err := session.CallTool(ctx, params)
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*sdk.TextContent).Text; text != c[1] || len(result.Content) != 1 || result.StructuredContent != nil || result.IsError {
			t.Errorf("got %s in %+v, want %s alone", text, result, c[1])
		}
	}
}

func TestACodeIsNotTakenForACallThatItsClientCancelled(t *testing.T) {
	s := newSite(t)
	waiting := make(chan reply)
	go func() {
		waiting <- s.rpc(s.key, `{"jsonrpc": "2.0", "id": 7, "method": "tools/call", "params": {"name": "request_human", "arguments": {"kind": "2fa_code", "task": "x", "wait_seconds": 45}}}`)
	}()
	m := s.prompt()
	s.rpc(s.key, `{"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 7}}`).want(t, 202, "")
	s.answer(m, api.Input{Action: api.ActionCode, Text: "007311"})
	(<-waiting).want(t, 200, "A code is waiting")
	s.run("check_request", fmt.Sprintf(`{"request_id": %q}`, m.Request.ID)).want(t, 200, `"code":"007311"`)
}
