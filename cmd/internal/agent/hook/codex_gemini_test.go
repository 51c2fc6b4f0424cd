package hook

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

// eventWithCall is an event of Codex or Gemini CLI. More members may follow the input.
func eventWithCall(name, tool, input string) []byte {
	return []byte(`{"hook_event_name":"` + name + `","session_id":"s","cwd":"/app","tool_name":"` + tool + `","tool_input":` + input + `}`)
}

func TestCodexAndGeminiCallsAreInClaudeCodesTerms(t *testing.T) {
	t.Parallel()
	for event, cases := range map[string][]struct{ tool, input, want string }{
		PreToolUse: {
			{"Bash", `{"command":"ls","workdir":"sub"}`, `Bash {"command":"ls"} /app/sub`},
			{"view_image", `{"path":"a.png"}`, `Read {"file_path":"/app/a.png"} /app`},
			{"apply_patch", `{"command":"*** Add File: a\n*** Delete File: /b"}`, `Edit {"file_path":"/app/a","patch":"*** Add File: a\n*** Delete File: /b"} /app /b`},
			{"update_plan", `{"plan":[]}`, `TodoWrite {"plan":[]} /app`},
			{"mcp__db__get", `{"id":9007199254740993,"workdir":"x"}`, `mcp__db__get {"id":9007199254740993,"workdir":"x"} /app`},
			{"apply_patch", `{"command":"no header"}`, "refused"},
			{"Bash", `"ls"`, "refused"},
		},
		"BeforeTool": {
			{"run_shell_command", `{"command":"ls","dir_path":"/etc","is_background":true}`, `Bash {"command":"ls","run_in_background":true} /etc`},
			{"replace", `{"file_path":"a","allow_multiple":true}`, `Edit {"file_path":"/app/a","replace_all":true} /app`},
			{"read_file", `{"file_path":"@%2eenv"}`, `Read {"file_path":"/app/@%2eenv"} /app /app/%2eenv /app/.env`},
			{"write_file", `{"file_path":"file:///etc/a"}`, `Write {"file_path":"/app/file:///etc/a"} /app /etc/a`},
			{"read_many_files", `{"include":["a","/b"]}`, `Read {"file_path":"/app/a","include":["a","/b"]} /app /b`},
			{"grep_search", `{"path":"decoy"}`, "refused"},
			{"grep_search", `{"include_pattern":"*.go"}`, `Grep {"glob":"*.go"} /app`},
			{"list_directory", `{"dir_path":"sub"}`, `LS {"path":"/app/sub"} /app`},
			{"web_fetch", `{"prompt":"read http://a"}`, `WebFetch {"prompt":"read http://a","url":"http://a"} /app`},
			{"web_fetch", `{"prompt":"http://a http://b"}`, `WebFetch {"prompt":"http://a http://b","url":["http://a","http://b"]} /app`},
			{"mcp_my_db_get_row", `{},"mcp_context":{"server_name":"my_db","tool_name":"get_row"}`, `mcp__my_db__get_row {} /app`},
			{"run_shell_command", `{"command":"ls","dir_path":"%2e%2e"}`, "refused"},
			{"run_shell_command", `{"command":"ls","dir_path":["/etc"]}`, "refused"},
			{"read_many_files", `{"include":[]}`, "refused"},
		},
	} {
		dialect := map[string]Dialect{PreToolUse: codex{}, "BeforeTool": gemini{}}[event]
		for _, c := range cases {
			e, err := dialect.Read(eventWithCall(event, c.tool, c.input))
			got := strings.Join(append([]string{e.Tool, strings.ReplaceAll(string(e.Input), `\\`, "/"), e.Cwd}, e.Paths...), " ")
			if err != nil {
				got = "refused"
			}
			if filepath.ToSlash(strings.ReplaceAll(got, `\n`, " ")) != strings.ReplaceAll(c.want, `\n`, " ") || e.Kind != BeforeCall {
				t.Errorf("%s %s:\n got %s (%v)\nwant %s", c.tool, c.input, got, err, c.want)
			}
		}
	}
}

func TestCodexAndGeminiGetOnlyRepliesThatTheySupport(t *testing.T) {
	t.Parallel()
	var (
		allow  = api.Verdict{Decision: api.DecisionAllow, Reason: "Yes.", UpdatedInput: []byte(`{"command":"ls"}`)}
		paused = api.Verdict{Decision: api.DecisionDeny, Reason: "Paused.", Paused: true}
		edit   = func(input string) api.Verdict {
			return api.Verdict{Decision: api.DecisionAllow, Reason: "Changed.", Edited: true, UpdatedInput: []byte(input)}
		}
		before     = eventWithCall(PreToolUse, "Bash", `{"command":"ls"}`)
		permission = eventWithCall(PermissionRequest, "Bash", `{"command":"ls"}`)
		shell      = eventWithCall("BeforeTool", "run_shell_command", `{"command":"ls","dir_path":"sub"}`)
	)
	for _, c := range []struct {
		dialect Dialect
		event   []byte
		verdict api.Verdict
		end     string
	}{
		{codex{}, before, allow, "null"},
		{codex{}, before, api.Verdict{Decision: api.DecisionDeny}, `"deny","permissionDecisionReason":"handoff denied this call."}}`},
		{codex{}, before, paused, `"deny","permissionDecisionReason":"Paused. End your turn now, with no more tool calls."}}`},
		{codex{}, before, edit(`{"command":"pwd"}`), `"allow","updatedInput":{"command":"pwd"},"additionalContext":"Changed."}}`},
		{codex{}, permission, allow, `"decision":{"behavior":"allow"}}}`},
		{codex{}, permission, edit(`{"command": "ls"}`), `"decision":{"behavior":"allow"}}}`},
		{codex{}, permission, paused, `"deny","message":"Paused. End your turn now, with no more tool calls."}}}`},
		{codex{}, permission, edit(`{"command":"pwd"}`), `as they wrote it: {\"command\":\"pwd\"}"}}}`},
		{codex{}, eventWithCall(PreToolUse, "apply_patch", `{"command":"*** Add File: /a"}`), edit(`{"file_path":"/b"}`), `as they wrote it: {\"file_path\":\"/b\"}"}}`},
		{gemini{}, shell, allow, "null"},
		{gemini{}, shell, api.Verdict{Decision: api.DecisionNone}, "null"},
		{gemini{}, shell, api.Verdict{Decision: api.DecisionDeny, Reason: "No."}, `{"decision":"deny","reason":"No."}`},
		{gemini{}, shell, paused, `{"decision":"deny","reason":"Paused.","continue":false,"stopReason":"Paused."}`},
		{gemini{}, shell, edit(`{"command":"pwd"}`), `"tool_input":{"command":"pwd","dir_path":"sub"}}}`},
		{gemini{}, eventWithCall("BeforeTool", "glob", `{"dir_path":"a"}`), edit(`{"path":"/b"}`), `"tool_input":{"dir_path":"/b"}}}`},
		{gemini{}, eventWithCall("BeforeTool", "web_fetch", `{"prompt":"http://a"}`), edit(`{"url":"http://b"}`), `as they wrote it: {\"url\":\"http://b\"}"}`},
	} {
		e, err := c.dialect.Read(c.event)
		if err != nil {
			t.Fatal(err)
		}
		stdout, code := c.dialect.Answer(e, c.verdict)
		if got, _ := json.Marshal(stdout); code != 0 || !strings.HasSuffix(string(got), c.end) {
			t.Errorf("%s with %+v: printed %s and exited %d, want it to end in %s", c.event, c.verdict, got, code, c.end)
		}
	}
}

func TestOddInputFromCodexOrGeminiFailsOnlyWhatMayBeACall(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		dialect Dialect
		event   string
		kind    Kind
		fails   bool
	}{
		{codex{}, `{"hook_event_name":"Stop","cwd":1}`, Stop, false},
		{codex{}, `{"hook_event_name":"PostToolUse","tool_name":"apply_patch"}`, AfterCall, false},
		{codex{}, `{"hook_event_name":"BeforeTool","tool_name":"x"}`, Other, true},
		{gemini{}, `{"hook_event_name":"AfterAgent","cwd":1}`, Stop, false},
		{gemini{}, `{"hook_event_name":"BeforeAgent"}`, Typed, false},
		{gemini{}, `{"hook_event_name":"AfterTool","tool_name":"read_file"}`, AfterCall, false},
		{gemini{}, `{"hook_event_name":"Notification","cwd":1}`, Other, false},
		{gemini{}, `{"hook_event_name":"BeforeTool","cwd":1}`, BeforeCall, true},
		{gemini{}, `{"hook_event_name":"PreToolUse","tool_name":"x"}`, Other, true},
		{gemini{}, `{}`, Other, true},
	} {
		if e, err := c.dialect.Read([]byte(c.event)); e.Kind != c.kind || (err != nil) != c.fails {
			t.Errorf("%T read %s as kind %d with %v", c.dialect, c.event, e.Kind, err)
		}
	}
}

func TestCodexAndGeminiHooksOutlastTheWait(t *testing.T) {
	t.Parallel()
	setup := Setup{Program: "/bin/handoff", TTL: time.Hour, OnStop: "ask"}
	for _, c := range []struct {
		config       Config
		event, after string
		timeout      int64
	}{
		{connectCodex(setup), PreToolUse, " || exit 2", 3660},
		{connectCodex(setup), PermissionRequest, " || exit 2", 3660},
		{connectCodex(setup), "Stop", "", 3660},
		{connectGemini(setup), "BeforeTool", " || exit 2", 3_660_000},
		{connectGemini(setup), "AfterAgent", " || exit 0", 3_660_000},
	} {
		var file struct{ Hooks map[string][]Matcher }
		text, _ := json.Marshal(c.config.File)
		if err := json.Unmarshal(text, &file); err != nil {
			t.Fatal(err)
		}
		if entry := file.Hooks[c.event][0].Hooks[0]; entry.Timeout != c.timeout || !strings.HasSuffix(entry.Command, "--on-stop ask"+c.after) {
			t.Errorf("%s has %+v", c.event, entry)
		}
	}
}
