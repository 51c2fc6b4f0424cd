package relay_test

import (
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func inSession(source api.Source, session, input string) api.ToolCall {
	call := toolCall("Bash", input)
	call.Source, call.Origin.Session = source, session
	return call
}

func TestAnApprovalAnswersOnePermissionRequest(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{})
		agent := w.as(key.Key)
		approve := func(input string) {
			call := inSession(api.SourcePreToolUse, "s", input)
			check(w.act(ana, w.prompted(agent, call), api.Input{Action: api.ActionApprove}))
			equal(t, "approved", w.permit(agent, call).Approved, true)
		}
		dialog := func(input string) api.ToolCall { return inSession(api.SourcePermissionRequest, "s", input) }
		const input = `{"command": "make"}`
		approve(input)
		for name, change := range map[string]func(*api.ToolCall){
			"session": func(c *api.ToolCall) { c.Origin.Session = "other" },
			"cwd":     func(c *api.ToolCall) { c.Cwd = "/srv" },
			"source":  func(c *api.ToolCall) { c.Source = api.SourcePreToolUse },
			"input": func(c *api.ToolCall) {
				c.Input = json.RawMessage(`{"command": "make", "dangerouslyDisableSandbox": true}`)
			},
			"link": func(c *api.ToolCall) { c.Links = []api.Link{{Path: "a", Target: "/b"}} },
		} {
			call := dialog(input)
			change(&call)
			equal(t, "another "+name, w.permit(agent, call).Decision, api.DecisionPending)
		}
		equal(t, "another key", w.permit(w.as(w.key(relay.KeyOptions{}).Key), dialog(input)).Decision, api.DecisionPending)
		verdicts := together(4, func(int) api.Verdict { return w.permit(agent, dialog(`{"description": "Build", "command": "make"}`)) })
		equal(t, "allowed", count(verdicts, func(v api.Verdict) bool { return v.Approved }), 1)

		edited := inSession(api.SourcePreToolUse, "s", `{"command": "old"}`)
		edited.AcceptsEdits = true
		check(w.act(ana, w.prompted(agent, edited), api.Input{Action: api.ActionEdit, Form: &api.Submission{Values: [][]string{{"new"}}}}))
		equal(t, "as sent", w.permit(agent, dialog(`{"command": "old"}`)).Decision, api.DecisionPending)
		equal(t, "as edited", w.permit(agent, dialog(`{"command": "new"}`)).Decision, api.DecisionAllow)

		approve(`{"command": "late"}`)
		w.pass(time.Minute)
		equal(t, "after a minute", w.permit(agent, dialog(`{"command": "late"}`)).Decision, api.DecisionPending)

		approve(`{"command": "paused"}`)
		waiting := dialog(`{"command": "waiting"}`)
		w.prompted(agent, waiting)
		check(w.Operator().PauseKey(t.Context(), key.Name))
		for _, call := range []api.ToolCall{waiting, dialog(`{"command": "paused"}`)} {
			verdict := w.permit(agent, call)
			equal(t, "paused", verdict.Paused && verdict.Decision == api.DecisionDeny, true)
		}
		check(w.Operator().ResumeKey(t.Context(), key.Name))
		equal(t, "after a pause", w.permit(agent, dialog(`{"command": "paused"}`)).Decision, api.DecisionPending)
	}, func(c *relay.Config) { c.Limits = api.Limits{} })
}

func TestRetiringOnlyCancelsWhatItNames(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, stranger := w.as(w.key(relay.KeyOptions{}).Key), w.as(w.key(relay.KeyOptions{}).Key)
		retire := func(agent *relay.Agent, r api.Retirement) []string {
			return must(agent.Retire(t.Context(), r)).RequestIDs
		}
		ran := inSession(api.SourcePermissionRequest, "s", `{"command": "cd a"}`)
		early := inSession(api.SourcePreToolUse, "s", `{"command": "cd a"}`)
		elsewhere := inSession(api.SourcePermissionRequest, "other", `{"command": "cd a"}`)
		ranPrompt, earlyPrompt := w.prompted(agent, ran), w.prompted(agent, early)
		w.prompted(agent, elsewhere)
		stop, _ := w.ask(agent, api.Ask{Kind: api.KindQuestion, Task: "Go on?", IdempotencyKey: api.StopKey("s")})

		used := must(agent.Usage(t.Context())).CallsToday
		equal(t, "by another key", len(retire(stranger, api.Retirement{Session: "s"})), 0)
		equal(t, "another call", len(retire(agent, api.Retirement{Session: "s", ToolName: "Bash", Input: json.RawMessage(`{"command": "ls"}`)})), 0)
		equal(t, "another stop", len(retire(agent, api.Retirement{Session: "other", Stops: true})), 0)
		equal(t, "the call", retire(agent, api.Retirement{Session: "s", ToolName: "Bash", Input: ran.Input, Cwd: "/srv/app/a"}), []string{ranPrompt.Request.ID})
		equal(t, "the session", retire(agent, api.Retirement{Session: "s"}), []string{earlyPrompt.Request.ID})
		equal(t, "the stop", retire(agent, api.Retirement{Session: "s", Stops: true}), []string{stop})
		equal(t, "calls counted", must(agent.Usage(t.Context())).CallsToday, used)

		w.redrawn(ranPrompt, func(r api.Request) bool {
			return r.CancelReason == api.CancelRetired && r.Status == api.StatusCancelled
		})
		verdict := w.permit(agent, ran)
		equal(t, "retired", verdict.Retired && verdict.Decision == api.DecisionDeny, true)
		verdict = w.permit(agent, early)
		equal(t, "with no dialog behind it, a plain denial", !verdict.Retired && verdict.Decision == api.DecisionDeny, true)
		equal(t, "another session", w.permit(agent, elsewhere).Decision, api.DecisionPending)
		refused(t, errOf(agent.Retire(t.Context(), api.Retirement{})), api.InvalidArgument, "session is required")
	})
}

func TestPathsAndLinksOnlyMakeAVerdictStricter(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.as(w.key(relay.KeyOptions{Policy: []byte(`{"extends": "coding", "tools": {
			"Edit": {"rules": [{"when": "input.file_path.startsWith('/srv/app/locked/')", "action": "deny"}]},
			"Bash": {"rules": [{"when": "input.command.contains('/vault')", "action": "deny"}]}}}`)}).Key)
		const none, ask, deny = api.DecisionNone, api.DecisionPending, api.DecisionDeny
		link := func(path, target string) []api.Link { return []api.Link{{Path: path, Target: target}} }
		for _, c := range []struct {
			tool, input string
			paths       []string
			links       []api.Link
			want        api.Decision
		}{
			{"Write", `{"file_path": "a"}`, []string{"b"}, nil, none},
			{"Write", `{"file_path": "a"}`, []string{"b", "/etc/hosts"}, nil, ask},
			{"Write", `{"file_path": "a"}`, nil, link("a", "/etc/hosts"), ask},
			{"Write", `{"file_path": "/etc/hosts"}`, []string{"a"}, link("/etc/hosts", "/srv/app/a"), ask},
			{"Edit", `{"file_path": "a"}`, []string{"/srv/app/b/../locked/c"}, nil, deny},
			{"Grep", `{"pattern": "x"}`, []string{"/srv/other"}, nil, ask},
			{"Bash", `{"command": "cat notes"}`, nil, link("notes", "/srv/app/docs/notes"), none},
			{"Bash", `{"command": "cat notes"}`, nil, link("notes", "/home/u/.ssh/id_rsa"), ask},
			{"Bash", `{"command": "cd conf && touch a"}`, nil, link("conf", "/etc"), ask},
			{"Bash", `{"command": "cat notes"}`, nil, link("notes", "/srv/app/vault"), deny},
		} {
			call := toolCall(c.tool, c.input)
			call.Paths, call.Links = c.paths, c.links
			equal(t, c.tool+c.input+strings.Join(c.paths, " "), w.permit(agent, call).Decision, c.want)
		}

		call := toolCall("Write", `{"file_path": "a"}`)
		call.Links, call.Replaces, call.Origin = link("a", "/etc/a"), true, api.Origin{Host: "box", Branch: "night"}
		prompt := w.prompted(agent, call)
		equal(t, "origin", prompt.Request.Origin, call.Origin)
		equal(t, "links", prompt.Request.Tool.Links, call.Links)
		check(w.act(ana, prompt, api.Input{Action: api.ActionGrantSame}))
		call.CallID = rand.Text()
		equal(t, "the same link", w.permit(agent, call).Approved, true)
		call.CallID, call.Links = rand.Text(), link("a", "/etc/b")
		equal(t, "a link that has moved", w.permit(agent, call).Decision, ask)

		call.Paths = slices.Repeat([]string{"a"}, 1001)
		refused(t, errOf(agent.Permit(t.Context(), call)), api.InvalidArgument, "at most 1000 paths")
	})
}
