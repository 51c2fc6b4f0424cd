package main

import (
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/models/dbtest"
)

// noise does not compress, and so overflows an index of Postgres's.
func noise(length int) string {
	var text strings.Builder
	for text.Len() < length {
		text.WriteString(rand.Text())
	}
	return text.String()[:length]
}

func oddTexts() map[string]string {
	return map[string]string{"NUL": "a\x00b", "not UTF-8": "a\xff\xc0b", "long": noise(3900), "too long": noise(20_000)}
}

// oddValues are the source of JSON values, not all of them valid.
func oddValues() map[string]string {
	nested := func(depth int) string { return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth) }
	return map[string]string{
		"NUL": `"a\u0000b"`, "bare NUL": "\"a\x00b\"", "not UTF-8": "\"a\xff\xc0b\"", "half a pair": `"a\ud800b"`,
		"long": `"` + noise(3900) + `"`, "huge": `"` + noise(70_000) + `"`,
		"NUL in a URL": `"https://example.com/\u0000"`, "bytes in a host": `"https://a%ff%00b.example/%ff"`, "a high byte in a host": `"https://a%ffb.example/"`,
		"NUL inside": `{"a\u0000":"\u0000","command":"\u0000"}`, "NUL in a list": `["a\u0000","b"]`,
		"NUL in a question": `{"questions":[{"question":"a\u0000","header":"\u0000","options":[{"label":"\u0000"},{"label":"b"}]}]}`,
		"deep":              nested(60), "too deep": nested(65), "bottomless": nested(20_000),
		"vast number": "1e999", "vast number inside": `{"a":1e999}`, "large number": "9223372036854775807", "null": "null",
	}
}

// A survey tries odd input on a relay, and notes how each try ended.
type survey struct {
	*team
	ended map[string]string
}

func (s survey) note(what string, ending any) { s.ended[what] = fmt.Sprint(ending) }

// post notes the status, and whether a tool or the protocol refused.
func (s survey) post(what, path, body string, headers ...string) {
	got := s.relay.send(http.MethodPost, path, body, append([]string{
		"X-API-Key", s.credentials.Key, "Content-Type", "application/json", "Accept", "application/json, text/event-stream",
	}, headers...)...)
	if got.status >= 500 || strings.Contains(got.body, "internal") || strings.Contains(got.body, "-32603") {
		s.t.Errorf("%s: %d %.200s", what, got.status, got.body)
	}
	s.note(what, fmt.Sprint(got.status, strings.Contains(got.body, `"isError":true`), strings.Contains(got.body, `"error":{`)))
}

// tools puts each odd value into each argument of a call that is otherwise good.
func (s survey) tools() {
	for _, tool := range []struct{ path, good, fields string }{
		{"/api/run/request_human", `kind="approval" task="t"`, "kind task url site context action screenshot live_view_url ttl_seconds idempotency_key replaces notify_webhook notify_email"},
		{"/api/run/request_human", `kind="question" task="t"`, "options"},
		{"/api/run/request_handoff", `task="t"`, "handle secret"},
		{"/api/run/check_request", "", "request_id handoff_id wait_seconds"},
		{"/api/run/cancel_request", "", "request_id"},
		{"/api/run/register_agent", "", "handle"},
		{"/api/run/check_inbox", `handle="h"`, "handle secret after"},
		{"/api/tool-calls", `call_id="FRESH" source="gate" tool_name="Bash"`, "call_id source tool_name input cwd ttl_seconds"},
		{"/api/tool-calls", `call_id="FRESH" source="pre_tool_use" tool_name="AskUserQuestion"`, "input"},
		{"/api/tool-calls/cancel", "", "call_id"},
	} {
		for field := range strings.FieldsSeq(tool.fields) {
			if strings.HasSuffix(tool.path, "request_handoff") {
				s.credentials = s.key("for-"+field, "--route", "quiet") // the limit on handoffs is fixed
			}
			values := oddValues()
			for _, name := range slices.Sorted(maps.Keys(values)) {
				members := []string{fmt.Sprintf("%q:%s", field, values[name])}
				for pair := range strings.FieldsSeq(tool.good) {
					if key, value, _ := strings.Cut(pair, "="); key != field {
						members = append(members, fmt.Sprintf("%q:%s", key, strings.Replace(value, "FRESH", rand.Text(), 1)))
					}
				}
				what, body := fmt.Sprint(tool.path, " ", tool.good, " ", field, ": ", name), "{"+strings.Join(members, ",")+"}"
				s.post(what, tool.path, body)
				if strings.HasSuffix(tool.path, "request_handoff") { // whether the limit strikes depends on the clock
					delete(s.ended, what)
				}
				if name, ok := strings.CutPrefix(tool.path, "/api/run/"); ok && slices.Contains([]string{"task", "context", "request_id"}, field) {
					s.post("MCP "+what, "/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, body))
				}
			}
		}
	}
	s.post("weekly_report", "/api/run/weekly_report", "{}")
}

func (s survey) envelopes() {
	for name, value := range oddValues() {
		s.post("body: "+name, "/api/run/request_human", value)
		s.post("MCP body: "+name, "/mcp", value)
		s.post("MCP id: "+name, "/mcp", `{"jsonrpc":"2.0","method":"ping","id":`+value+`}`)
		s.post("MCP cancel: "+name, "/mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":`+value+`}}`)
		s.post("MCP tool: "+name, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":`+value+`}}`)
	}
	for name, text := range oddTexts() {
		s.post("tool's path: "+name, "/api/run/"+url.PathEscape(text), "{}")
		s.post("page's path: "+name, "/a/"+url.PathEscape(text), "button=approve", "Content-Type", "application/x-www-form-urlencoded")
		if name == "NUL" {
			continue // no HTTP library sends or takes one in a header
		}
		for _, header := range []string{"X-API-Key", "Authorization", "X-Forwarded-For", "Origin", "Mcp-Session-Id", "Mcp-Protocol-Version"} {
			s.post(header+": "+name, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"weekly_report"}}`, header, text)
		}
	}
}

// answers gives each odd text as a person's answer, in each way that there is.
func (s survey) answers() {
	agent := s.relay.agent(s.key("curious").Key)
	for name, text := range oddTexts() {
		for way, give := range map[string]func(task, id string){
			"page": func(_, id string) {
				link := s.relay.waitFor(&s.relay.stdout, id+`  \S+(/a/\S+)`)
				s.post("form: "+name, link, url.Values{"button": {"answer"}, "text": {text}}.Encode(), "Content-Type", "application/x-www-form-urlencoded")
			},
			"Slack thread": func(task, _ string) { check(s.t, s.slack.Type(testContext(s.t), inThread(s.slackPrompt(task), text))) },
			"Slack modal": func(task, _ string) {
				modal, err := s.slack.Open(testContext(s.t), s.slackPrompt(task), "Answer", anaSlack)
				check(s.t, err)
				_, err = s.slack.Submit(testContext(s.t), modal, text, anaSlack)
				check(s.t, err)
			},
			"Discord modal": func(task, _ string) { s.fillIn(task, "Answer", text) },
			"Discord reply": func(task, id string) {
				typed := s.discord.Type(anaDiscord, text, s.discordPrompt(anaDiscord, task).ID)
				eventually(s.t, "an answer or a hint", func() bool {
					return strings.Contains(fmt.Sprint(s.discord.Calls(http.MethodPost, "/messages")), typed) ||
						agent.call("check_request", arguments{"request_id": id}).Status != "pending"
				})
			},
		} {
			task := rand.Text()
			id := agent.ask(arguments{"kind": "question", "task": task})
			agent.delivered(id)
			give(task, id)
			got := agent.call("cancel_request", arguments{"request_id": id})
			s.note(way+": "+name, fmt.Sprint(got.Status, " ", len(got.Answer)))
		}
	}
}

func (s survey) commands() {
	for name, text := range oddTexts() {
		for i, args := range [][]string{
			{"keys", "create", text}, {"keys", "revoke", text}, {"keys", "rotate", text}, {"keys", "pause", text}, {"audit", "--request", text},
			{"keys", "update", "deployer", "--route", text}, {"keys", "update", "deployer", "--allow-site", text},
			{"keys", "update", "deployer", "--allow-notify", "https://example.com/" + text},
			{"keys", "update", "deployer", "--policy", s.write("policy.json", `{"version":"1","tools":{"a":{"action":"deny","reason":"`+text+`"}}}`)},
		} {
			got := s.try(args...)
			if strings.Contains(got.stderr, "SQLSTATE") {
				s.t.Errorf("%.30q: %.200s", args, got.stderr)
			}
			s.note(fmt.Sprint("command ", i, ": ", name), got.code)
		}
	}
	for _, args := range [][]string{{"a\xffb"}, {"t", "--url", "https://a\xffb"}, {"t", "--idempotency-key", noise(3900)}, {noise(20_000)}} {
		got := shell{s.t, s.relay.url, s.credentials.Key}.ask(append(args, "--ttl", "1s")...).end()
		lacks(s.t, got.stderr, "internal")
		equal(s.t, got.code == exitNotAsked || got.code == exitUnanswered, true)
	}
}

func TestOddInputEndsAlikeOnBothDatabases(t *testing.T) {
	t.Parallel()
	onSQLite, onPostgres := map[string]string{}, map[string]string{}
	t.Cleanup(func() {
		for what, ending := range onPostgres {
			if onSQLite[what] != ending {
				t.Errorf("%s: %q on SQLite, %q on Postgres", what, onSQLite[what], ending)
			}
		}
	})
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		s := survey{newIdleTeam(t, databaseURL, "quiet: {console: true}"), onPostgres}
		if databaseURL == "" {
			s.ended = onSQLite
		}
		s.edit(`default: \{`, "default: {console: true, ")
		s.edit(`\z`, "limits: {requests_per_minute: 0, open_requests: 0}\ntrusted_proxies: [127.0.0.1/32]\n")
		s.start()
		s.answers()
		s.envelopes()
		s.commands()
		s.credentials = s.key("odd")
		s.tools()
		const task = `/api/run/request_human kind="approval" task="t" task: `
		for what, want := range map[string]string{
			task + "long": "200 false false", task + "not UTF-8": "400 false true", "MCP " + task + "huge": "200 true false",
			"page: long": "done 3900", "Slack modal: too long": "cancelled 0",
		} {
			equal(t, what+" "+s.ended[what], what+" "+want)
		}
		lacks(t, s.relay.stderr.String(), "level=ERROR", "panic")
	})
}
