package hook

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/handoff/handoff/relay/api"
)

// A judge is a relay that only decides on calls.
type judge struct {
	Relay
	decide func(context.Context, api.ToolCall) (api.Verdict, error)
}

func (j judge) Permit(ctx context.Context, call api.ToolCall, _ time.Duration, _ func()) (api.Verdict, error) {
	return j.decide(ctx, call)
}

func runWith(t *testing.T, stdin io.Reader, stdout io.Writer, decide func(context.Context, api.ToolCall) (api.Verdict, error)) error {
	t.Helper()
	_, err := Hook{Agent: "claude", Connect: func() (Relay, error) { return judge{decide: decide}, nil }}.Run(t.Context(), stdin, stdout)
	return err
}

func TestAPanicDeniesTheCall(t *testing.T) {
	const reason = `"handoff got no consent for this call: the hook crashed: out of cheese"`
	for name, want := range map[string]string{
		PreToolUse:        `"permissionDecision":"deny","permissionDecisionReason":` + reason,
		PermissionRequest: `"decision":{"behavior":"deny","message":` + reason + `}`,
	} {
		var stdout strings.Builder
		stdin := strings.NewReader(`{"hook_event_name":"` + name + `","tool_name":"Bash","tool_input":{}}`)
		err := runWith(t, stdin, &stdout, func(context.Context, api.ToolCall) (api.Verdict, error) {
			panic("out of cheese")
		})
		if err == nil || stdout.String() != `{"hookSpecificOutput":{"hookEventName":"`+name+`",`+want+"}}\n" {
			t.Errorf("%s: printed %s and returned %v", name, &stdout, err)
		}
	}
}

func TestOtherSpellingsOfAnEvent(t *testing.T) {
	const plain = `{"hook_event_name":"PreToolUse","cwd":"/srv/app","tool_name":"Bash","tool_input":{}}`
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain + "\r\n")
	if err != nil {
		t.Fatal(err)
	}
	const cursor = `{"hook_event_name":"preToolUse","cwd":"","workspace_roots":["/srv/app"],"tool_name":"Shell","tool_input":{}}`
	for _, stdin := range []string{"\ufeff" + plain, wide, cursor} {
		var stdout strings.Builder
		err := runWith(t, strings.NewReader(stdin), &stdout, func(_ context.Context, call api.ToolCall) (api.Verdict, error) {
			return api.Verdict{Decision: api.DecisionAllow, Reason: call.ToolName + " in " + call.Cwd}, nil
		})
		if want := `"PreToolUse","permissionDecision":"allow","permissionDecisionReason":"Bash in /srv/app"`; err != nil || !strings.Contains(stdout.String(), want) {
			t.Errorf("%q: printed %s and returned %v", stdin, &stdout, err)
		}
	}
}

func TestAnEditIsRunAndTheModelIsToldWhereItCanBe(t *testing.T) {
	for name, want := range map[string]string{
		PreToolUse:        `"updatedInput":{"command":"ls a"},"additionalContext":"ana changed it."}`,
		PermissionRequest: `"decision":{"behavior":"allow","updatedInput":{"command":"ls a"}}}`,
	} {
		var stdout strings.Builder
		stdin := strings.NewReader(`{"hook_event_name":"` + name + `","tool_name":"Bash","tool_input":{"command":"ls"}}`)
		err := runWith(t, stdin, &stdout, func(_ context.Context, call api.ToolCall) (api.Verdict, error) {
			return api.Verdict{Decision: api.DecisionAllow, Edited: call.AcceptsEdits, Reason: "ana changed it.", UpdatedInput: []byte(`{"command":"ls a"}`)}, nil
		})
		if err != nil || !strings.Contains(stdout.String(), want) {
			t.Errorf("%s: printed %s and returned %v", name, &stdout, err)
		}
	}
}

func TestASkillsShellCommandIsJudgedAndCannotBeEdited(t *testing.T) {
	const event = `{"hook_event_name":"PreSkillShellCommand","cwd":"/srv/app","tool_name":"Bash","tool_input":{"command":"ls"},"command_name":"release"}`
	const start = `{"hookSpecificOutput":{"hookEventName":"PreSkillShellCommand","permissionDecision":`
	for decision, want := range map[api.Decision]string{
		api.DecisionNone:  "",
		api.DecisionAllow: start + `"allow","permissionDecisionReason":"So."}}`,
		api.DecisionDeny:  start + `"deny","permissionDecisionReason":"So."}}`,
	} {
		var stdout strings.Builder
		var judged api.ToolCall
		err := runWith(t, strings.NewReader(event), &stdout, func(_ context.Context, call api.ToolCall) (api.Verdict, error) {
			judged = call
			return api.Verdict{Decision: decision, Reason: "So."}, nil
		})
		if err != nil || strings.TrimSpace(stdout.String()) != want {
			t.Errorf("%s: printed %s and returned %v", decision, &stdout, err)
		}
		if judged.ToolName != "Bash" || string(judged.Input) != `{"command":"ls"}` || judged.Source != api.SourcePreToolUse || judged.AcceptsEdits {
			t.Errorf("the relay was asked about %+v", judged)
		}
	}
}
