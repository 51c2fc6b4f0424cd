package main

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/history"
)

func TestKeysShow(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		in := newInstall(t, databaseURL, "routes: {default: {console: true}}")
		made := in.key("careful", "--allow-notify", "https://hooks.example/SECRET", "--policy", in.write("policy.yaml", "tools: {refund: {action: deny}}"))
		text, line := in.do("keys", "show", "careful"), in.do("keys", "show", "careful", "--json")
		contains(t, squeezed(text), "State: active", "Notify targets: 1", `"refund": { "action": "deny" }`)
		lacks(t, text+line, made.Key, made.SigningSecret, "SECRET")

		var shown relay.KeyDetail
		check(t, json.Unmarshal([]byte(line), &shown))
		in.key("twin", "--policy", in.write("shown.json", string(shown.Policy)))
		contains(t, in.do("keys", "show", "twin", "--json"), `"policy":`+string(shown.Policy))
		in.key("plain")
		contains(t, squeezed(in.do("keys", "show", "plain")), "Policy: none")
		contains(t, in.try("keys", "show", "nobody").stderr, `no key named "nobody"`)
	})
}

func TestGrantsAndReportBesideARunningRelay(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		tm.relay.send(http.MethodPost, "/api/tool-calls", `{"call_id": "1", "source": "gate", "tool_name": "refund", "input": {"order": "A17\u202e"}}`,
			"Authorization", "Bearer "+tm.key("shop", "--policy", tm.write("policy.yaml", "default: require_approval")).Key, "Content-Type", "application/json")
		tm.tapSlack("A17", "Allow same for 8 h")
		var line string
		eventually(t, "the grant", func() bool { line = tm.do("grants", "list", "--json"); return line != "" })
		var grant history.LiveGrant
		check(t, json.Unmarshal([]byte(line), &grant))
		table := tm.do("grants", "list")
		contains(t, table, grant.ID, "the same refund call")
		lacks(t, table, "\u202e")
		tm.do("grants", "revoke", grant.ID)
		tm.promptSays("A17", "has ended")
		equal(t, tm.do("grants", "list"), "No live grants.\n")

		contains(t, squeezed(tm.do("report", "--send", "default")), "Of 1 tool call, 0 needed nobody", `tools: "refund": action: allow`, "via slack")
		eventually(t, "the report", func() bool {
			return slices.ContainsFunc(tm.slack.Messages(), func(m slacktest.Message) bool {
				return strings.Contains(m.Shown, "Report from the handoff relay")
			})
		})
		contains(t, tm.try("report", "--send", "").stderr, `no route ""`)
		contains(t, tm.try("report", "--since", "2999-01-01").stderr, "in the future")
	})
}
