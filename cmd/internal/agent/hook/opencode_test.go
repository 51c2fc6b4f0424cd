package hook

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay/api"
)

func opencodeCall(tool, args string) string {
	return fmt.Sprintf(`{"hook":"tool.execute.before","cwd":"/app","mcp_servers":["my_shop","handoff","handoff_b"],"tool":%q,"args":%s}`, tool, args)
}

func TestOpenCodeCallsAreInClaudeCodesTerms(t *testing.T) {
	for _, c := range [][3]string{
		{"bash", `{"command":"ls","workdir":"../b"}`, `Bash {"command":"ls"} /app/../b []`},
		{"bash", `{"command":"ls","workdir":"/etc"}`, `Bash {"command":"ls"} /etc []`},
		{"read", `{"filePath":"/a"}`, `Read {"file_path":"/a"} /app []`},
		{"write", `{"filePath":"/a","content":"x"}`, `Write {"content":"x","file_path":"/a"} /app []`},
		{"edit", `{"filePath":"/a","oldString":"x","newString":"y"}`, `Edit {"file_path":"/a","new_string":"y","old_string":"x"} /app []`},
		{"grep", `{"include":"*.go"}`, `Grep {"glob":"*.go"} /app []`},
		{"apply_patch", `{"patchText":"*** Add File: a\n*** Add File: /b"}`, `Write {"file_path":"/app/a","patch":"*** Add File: a|*** Add File: /b"} /app [/b]`},
		{"todowrite", `{}`, `TodoWrite {} /app []`},
		{"my_shop_add_note", `{}`, `mcp__my_shop__add_note {} /app []`},
		{"handoff_b_send", `{}`, `handoff_b_send {} /app []`},
	} {
		wantCall(t, opencode{}, opencodeCall(c[0], c[1]), c[2])
	}
}

func TestOpenCodeCallsThatCannotBeReadAreDenied(t *testing.T) {
	wantBlocked(t, "opencode", ``, `{}`, `{"hook":"tool.execute.before"}`, opencodeCall("bash", `[]`), opencodeCall("apply_patch", `{}`),
		opencodeCall("bash", `{"command":"ls","workdir":1}`), opencodeCall("read", `{"filePath":"/etc/shadow","file_path":"a"}`))
}

func TestOpenCodeReplies(t *testing.T) {
	call := opencodeCall("bash", `{"command":"a","workdir":"w"}`)
	wantReply(t, opencode{}, call, api.Verdict{Decision: api.DecisionNone}, `{"decision":"none"}`)
	wantReply(t, opencode{}, call, api.Verdict{Decision: api.DecisionDeny, Paused: true}, `{"decision":"deny","paused":true}`)
	wantReply(t, opencode{}, call, editedTo(`{"command":"b"}`), `{"decision":"allow","reason":"r","args":{"command":"b","workdir":"w"}}`)
	wantReply(t, opencode{}, strings.Replace(call, "tool.execute.before", "permission.asked", 1), editedTo(`{"command":"b"}`), `{"decision":"deny"`)
	wantReply(t, opencode{}, opencodeCall("apply_patch", `{"patchText":"*** Add File: a"}`), editedTo(`{"file_path":"b"}`), `{"decision":"deny"`)
}

func TestThePluginNamesTheProgramAsData(t *testing.T) {
	plugin := connectOpenCode(Setup{Program: `C:\a "b"\handoff`, TTL: 2 * time.Hour, OnStop: "ask"}).File
	if want := `= ["C:\\a \"b\"\\handoff","hook","opencode","--ttl","2h","--on-stop","ask"]`; !strings.Contains(fmt.Sprint(plugin), want) {
		t.Errorf("the plugin lacks %s", want)
	}
}
