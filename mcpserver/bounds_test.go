package mcpserver_test

import (
	"bufio"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

const mib = 1 << 20

func toolsCall(name, arguments string) string {
	return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "` + name + `", "arguments": ` + arguments + `}}`
}

func memStats() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return stats
}

func TestWideJSONIsNotDecoded(t *testing.T) {
	s := newSerialSite(t)
	s.key = s.newKey(relay.KeyOptions{Policy: []byte(`{"version": "1", "tools": {"*": {"action": "allow", "rules": [{"when": "has(input.force)", "action": "deny"}]}}}`)})
	array := func(entry string, n int) string { return "[" + strings.Repeat(entry+",", n) + entry + "]" }
	wide := array(`{"":0}`, mib/7)
	for _, c := range []struct {
		path, body string
		status     int
		want       string
	}{
		{"/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"a":` + wide + `}}}`, 413, "over 64 KiB"},
		{"/mcp", `{"jsonrpc":"2.0","id":1,"method":"ping","params":{"_meta":{"a":` + array(`{}`, 1000) + `}}}`, 413, "2000 JSON tokens"},
		{"/mcp", `{"jsonrpc":"2.0","id":` + wide + `,"method":"ping"}`, 413, "a short id"},
		{"/mcp", `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{"experimental":{"a":` + wide + `}}}}`, 413, "over 64 KiB"},
		{"/mcp", array(ping, 20_000), 413, "one valid JSON-RPC message"},
		{"/mcp", strings.Repeat("[", mib), 413, "one valid JSON-RPC message"},
		{"/mcp", toolsCall("weekly_report", `{}, "arguments": {"a":`+wide+`}`), 413, "over 64 KiB"},
		{"/mcp", toolsCall("weekly_report", `{}, "_meta": {"a": "`+strings.Repeat("x", 16<<10)+`"}`), 413, "over 16 KiB"},
		{"/mcp", toolsCall("request_human", `{"kind":"manual","task":"x","context":{"a":`+wide+`}}`), 200, "shorten it to 16 KiB"},
		{"/mcp", toolsCall("permission_prompt", `{"tool_name":"t","input":{"a":`+wide+`,"force":1}}`), 200, "policy denies"},
		{"/api/run/request_human", `{"kind":"question","task":"x","options":` + array(`""`, mib/3) + `}`, 400, "options has over 1000 entries"},
		{"/api/tool-calls", `{"call_id":"a","source":"gate","tool_name":"t","input":{"a":` + wide + `}}`, 200, `"decision":"allow"`},
		{"/api/tool-calls", `{"call_id":"b","source":"pre_tool_use","tool_name":"AskUserQuestion","input":{"questions":` + array(`{}`, mib/4) + `}}`, 400, "ask fewer questions"},
	} {
		before := memStats().TotalAlloc
		s.send("POST", c.path, c.body, "X-API-Key", s.key).want(t, c.status, c.want)
		if used := memStats().TotalAlloc - before; used > 24*mib {
			t.Errorf("%.100s allocated %d MiB", c.body, used/mib)
		}
	}
}

// startUpload sends the headers of a 4 MiB upload, and returns once the relay has
// made room for it.
func (s *site) startUpload(path, header string) (net.Conn, *bufio.Reader) {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { conn.Close() })
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\n%s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", path, header, 4*mib)
	replies := bufio.NewReader(conn)
	response, err := http.ReadResponse(replies, nil)
	if err != nil || response.StatusCode != http.StatusContinue {
		s.t.Fatalf("got %v, %v", response, err)
	}
	response.Body.Close()
	return conn, replies
}

// stall starts an upload that it never finishes.
func (s *site) stall(header string) net.Conn {
	s.t.Helper()
	conn, _ := s.startUpload("/mcp", header)
	return conn
}

// sendChunked posts with no length. An empty key makes it keyless.
func (s *site) sendChunked(key, path string, parts ...string) reply {
	s.t.Helper()
	var readers []io.Reader
	for _, part := range parts {
		readers = append(readers, strings.NewReader(part))
	}
	request, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+path, io.MultiReader(readers...))
	request.Header.Set("Content-Type", "application/json")
	if key != "" {
		request.Header.Set("X-API-Key", key)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Error(err)
		return reply{}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func screenshotAsk(more string) string {
	const png = "\x89PNG\r\n\x1a\n"
	image := base64.StdEncoding.EncodeToString([]byte(png + strings.Repeat("x", 2*mib-len(png))))
	return `{"kind": "manual", "task": "x", ` + more + `"screenshot": "` + image + `"}`
}

func TestUnfinishedUploadsLeaveRoomForOthers(t *testing.T) {
	s := newSite(t)
	const usage = "/api/run/usage_and_upgrade"
	greedy, large := s.newKey(relay.KeyOptions{}), "{}"+strings.Repeat(" ", 20<<10)
	var stalled []net.Conn
	for i := range 2 {
		s.stall("X-API-Key: " + s.newKey(relay.KeyOptions{Plan: "free"}))
		stalled = append(stalled, s.stall(fmt.Sprint("X-Forwarded-For: 192.0.2.", i)), s.stall("X-API-Key: "+greedy))
	}
	queued := make(chan reply, 10)
	for range cap(queued) {
		go func() { queued <- s.send("POST", usage, large, "X-API-Key", greedy) }()
	}

	for _, refused := range []reply{s.send("POST", usage, large), s.sendChunked("", usage, large)} {
		refused.want(t, 503, "too many large calls")
		if got := refused.header.Get("Retry-After"); got != "5" {
			t.Errorf("Retry-After = %q", got)
		}
	}
	s.send("POST", usage, large, "X-API-Key", "wrong").want(t, 401, "unauthorized")
	s.sendChunked("", usage, "{}").want(t, 200, "plan")
	s.send("POST", usage, "{}", "X-API-Key", greedy).want(t, 200, "plan")
	s.run("request_human", screenshotAsk("")).want(t, 200, "pending")
	s.sendChunked(s.key, "/api/run/request_human", screenshotAsk("")).want(t, 200, "pending")
	s.sendChunked(s.key, usage, strings.Repeat(" ", 4*mib+1)).want(t, 413, "4 MiB")
	if len(queued) > 0 {
		t.Error("a key was served beyond its share")
	}

	for _, conn := range stalled {
		conn.Close()
	}
	for range cap(queued) {
		(<-queued).want(t, 200, "plan")
	}
	s.send("POST", usage, large).want(t, 200, "plan")
}

func TestAWaitingCallKeepsNeitherItsBodyNorItsRoom(t *testing.T) {
	const calls = 10 // more than a key has room for
	content := strings.Repeat("x", mib-1000)
	input := `{"content":"` + content + `"}`
	questions := `{"questions":[{"question":"Which?"}],"content":"` + content + `"}`
	approve := api.Input{Action: api.ActionApprove}
	for name, c := range map[string]struct {
		path, body string
		answer     api.Input
		want       string
	}{
		"REST":      {"/api/run/request_human", screenshotAsk(`"wait_seconds": 45, `), api.Input{Action: api.ActionDone}, "done"},
		"MCP":       {"/mcp", toolsCall("request_human", screenshotAsk(`"wait_seconds": 45, `)), api.Input{Action: api.ActionDone}, "done"},
		"tool call": {"/api/tool-calls", `{"call_id":"CALL","source":"gate","tool_name":"t","wait_seconds":45,"input":` + input + `}`, approve, `"allow"`},
		"prompt":    {"/mcp", toolsCall("permission_prompt", `{"tool_name":"t","input":`+input+`}`), approve, content},
		"question":  {"/mcp", toolsCall("permission_prompt", `{"tool_name":"AskUserQuestion","input":`+questions+`}`), api.Input{Action: api.ActionAnswer, Text: "this"}, content},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSerialSite(t)
			before := memStats().HeapAlloc
			replies := make(chan reply, calls)
			var prompts []api.Message
			for i := range calls {
				parts := strings.Split(c.body, "CALL") // so that the client holds no copies
				if len(parts) > 1 {
					parts = []string{parts[0], fmt.Sprint(i), parts[1]}
				}
				go func() { replies <- s.sendChunked(s.key, c.path, parts...) }()
				prompts = append(prompts, api.Message{DeliveryID: s.prompt().DeliveryID})
			}
			wantHeapBelow(t, before+calls*mib/2)
			for _, m := range prompts {
				s.answer(m, c.answer)
			}
			for range calls {
				if got := <-replies; got.status != 200 || !strings.Contains(got.body, c.want) {
					t.Errorf("got %d %.200s", got.status, got.body)
				}
			}
		})
	}
}

func TestRepeatsOfAToolCallKeepNoCopiesOfItsInput(t *testing.T) {
	const calls = 16 // twice what a key has room for
	s := newSerialSite(t)
	body := `{"call_id":"same","source":"gate","tool_name":"t","wait_seconds":45,"input":{"content":"` + strings.Repeat("x", mib-1000) + `"}}`
	before := memStats().HeapAlloc
	conns := make([]*bufio.Reader, calls)
	for i := range conns {
		// Each gets room only because those before it gave theirs back.
		conn, replies := s.startUpload("/api/tool-calls", "X-API-Key: "+s.key)
		if _, err := io.WriteString(conn, body+strings.Repeat(" ", 4*mib-len(body))); err != nil {
			t.Fatal(err)
		}
		conns[i] = replies
	}
	prompt := api.Message{DeliveryID: s.prompt().DeliveryID}
	wantHeapBelow(t, before+calls*mib/2)
	s.answer(prompt, api.Input{Action: api.ActionApprove})
	for _, replies := range conns {
		response, err := http.ReadResponse(replies, nil)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(response.Body)
		response.Body.Close()
		reply{response.StatusCode, response.Header, string(text)}.want(t, 200, `"allow"`)
	}
}

// wantHeapBelow gives the last calls time to start waiting.
func wantHeapBelow(t *testing.T, most uint64) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); memStats().HeapAlloc > most; {
		if time.Now().After(deadline) {
			t.Errorf("the heap holds %d MiB, want under %d", memStats().HeapAlloc/mib, most/mib)
			return
		}
	}
}
