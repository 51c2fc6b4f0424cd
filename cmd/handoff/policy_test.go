package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/handoff/handoff/cmd/internal/agent/hook"
	"github.com/handoff/handoff/relay/api"
)

func recorded(tool, input string) string {
	return fmt.Sprintf(`{"tool_name":%q,"tool_input":%s,"cwd":"/srv/app"}`+"\n", tool, input)
}

func TestPolicyTestAgreesWithARunningRelay(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	policy := tm.write("policy.yaml", "tools:\n  Bash: {allow_commands: [tracker], deny_commands: [kubectl delete]}\n")
	// A free key is told whenever a person would be asked, so nothing waits.
	sh := tm.shellWith("night", "--policy", policy, "--plan", "free")
	tm.do("keys", "update", "night", "--preset", "coding")
	for _, c := range []struct{ command, verdict, hookSays string }{
		{"git status", "allow", ""},
		{"tracker list", "allow", `"allow"`},
		{"frobnicate", "ask", "watch-only"},
		{"git status && git push --force", "always_ask", "watch-only"},
		{"ls; kubectl delete pod a", "deny", "policy denies"},
	} {
		file := tm.write("calls.jsonl", recorded("Bash", bashInput(c.command)))
		contains(t, tm.do("policy", "test", file, "--policy", policy, "--preset", "coding", "--json"), `{"verdict":"`+c.verdict+`","reason":"`)
		got := sh.hook(hook.PreToolUse, "Bash", bashInput(c.command)).end().stdout
		contains(t, got, c.hookSays)
		equal(t, got == "", c.hookSays == "")
	}
}

func TestTheEntriesThatPolicyTestPrintsEndTheAsks(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	calls := in.write("calls.jsonl", recorded("Bash", bashInput("ls"))+recorded("Bash", bashInput("tracker list"))+
		recorded("Bash", bashInput("tracker list --all"))+recorded("mcp__shop__restock", `{}`)+
		recorded("Read", `{"file_path":"/opt/notes/a.md"}`)+recorded("Bash", bashInput("git push --force")))
	before := in.do("policy", "test", calls)
	contains(t, squeezed(before), "6 calls", "1 go through", "4 ask", "1 always ask", "git push --force", `- "tracker list" # 2 calls`)
	_, entries, _ := strings.Cut(before, "\ntools:")
	after := in.do("policy", "test", calls, "--preset", "coding", "--policy", in.write("policy.yaml", "tools:"+entries))
	contains(t, squeezed(after), "5 go through", "0 ask", "1 always ask")
	lacks(t, after, "tools:")
}

func TestPolicyCommandsNameWhatIsWrong(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	calls := in.write("calls.jsonl", recorded("Read", `{}`))
	for want, args := range map[string][]string{
		"name a file or folder": {"policy", "test"},
		"missing.jsonl":         {"policy", "test", "missing.jsonl"},
		"where the agent ran":   {"policy", "test", "missing"},
		"found no tool calls":   {"policy", "test", in.write("notes.txt", "hello")},
		"coding":                {"policy", "test", calls, "--preset", "cooking"},
		"is empty; write":       {"policy", "test", calls, "--policy", in.write("empty.yaml", "")},
		"Write|Edit":            {"policy", "test", calls, "--policy", in.write("dead.yaml", "tools: {Write|Edit: {action: deny}}")},
		"can only be coding":    {"policy", "show", "cooking"},
		"--preset is empty":     {"keys", "create", "a", "--preset", ""},
	} {
		got := in.try(args...)
		contains(t, got.stderr, want)
		equal(t, got.code != 0 && got.stdout == "", true)
	}
	contains(t, in.do("policy", "show", "coding"), "git")
}

func TestJSONForATerminalHasNoControlCharacters(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	check(t, printInertJSON(&out, "é\x1b\n\x7f\u009b\u202e\U000e0041"))
	equal(t, out.String(), `"é\u001b\n\u007f\u009b\u202e\udb40\udc41"`+"\n")
}

func TestTheHooksProjectIsNeverTheEventsCwd(t *testing.T) {
	t.Parallel()
	calls := make(chan api.ToolCall, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call api.ToolCall
		_ = json.NewDecoder(r.Body).Decode(&call) // a bad body shows as no project
		calls <- call
		_, _ = io.WriteString(w, `{"decision":"none"}`)
	}))
	defer server.Close()
	here, err := os.Getwd()
	check(t, err)
	for variable, want := range map[string]string{"/srv/shop/": "/srv/shop", "": here} {
		p := newProcess(t, []string{"HANDOFF_URL=" + server.URL, "CLAUDE_PROJECT_DIR=" + variable}, "hook", "claude")
		p.cmd.Stdin = strings.NewReader(hookStdin(hook.PreToolUse, "Read", `{}`))
		p.start(os.Kill)
		equal(t, p.exitCode(), 0)
		call := <-calls
		equal(t, call.Project, want)
		equal(t, call.Cwd, "/srv/app")
	}
}
