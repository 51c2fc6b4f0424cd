package main

import (
	"database/sql"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay/api"
)

// doctor returns the report, which must come with this exit code.
func (in install) doctor(code int, flags ...string) string {
	in.t.Helper()
	got := in.try(append([]string{"doctor"}, flags...)...)
	if got.code != code {
		in.t.Fatalf("doctor exited %d, want %d:\n%s%s", got.code, code, got.stdout, got.stderr)
	}
	lacks(in.t, got.stdout+got.stderr, "SECRET", slacktest.BotToken, slacktest.AppToken, discordtest.BotToken)
	return squeezed(got.stdout + got.stderr)
}

func TestDoctorBesideARunningRelay(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL, "spare: {console: true}")
		tm.key("orphan", "--route", "spare")
		contains(t, tm.doctor(0), "the master key fits", "Slack ok", "Discord ok", "oauth2/authorize", "Found no problems")
		equal(t, len(tm.slack.Messages())+len(tm.discord.Messages(anaDiscord)), 0)

		tm.edit("spare:", "renamed:")
		tm.edit(slacktest.BotToken, "xoxb-SECRET")
		tm.edit(discordtest.BotToken, "SECRET")
		contains(t, tm.doctor(exitFailure), `PROBLEM the key orphan uses the route "spare"`, "fix: put the route back",
			"slack.bot_token", "discord.bot_token", "found 3 problems")

		tm.edit(`(?m)^master_key.*\n`, "")
		tm.edit(`(?m)^listen:`, "master_key: "+base64.StdEncoding.EncodeToString(make([]byte, 32))+"\nlisten:")
		contains(t, tm.doctor(exitFailure), "PROBLEM the master key is not the one", "slack.bot_token")
	})
}

func TestDoctorFindings(t *testing.T) {
	t.Parallel()
	const hook = "routes: {default: {webhook: 'http://127.0.0.1:1/SECRET'}}\n"
	for _, tc := range []struct {
		databaseURL, settings string
		code                  int
		want                  string
	}{
		{"", "retension: 30d", exitFailure, `line 1: the file: unknown key "retension" fix: did you mean "retention"?`},
		{"", "people: {ana: {slack: U012}}\nroutes: {a: {people: [ana], console: true}}", 0, "line 2: routes.a.people: ana is never asked fix: give them"},
		{"", hook, 0, `Routes ok default needs 1 approval people: whoever has the link sends to: the webhook of the route "default"`},
		{"", hook, 0, "warning links sent by email or webhook point at http://127.0.0.1"},
		{"", hook + "public_url: https://LOCALHOST:8443", 0, "a loopback address that opens only on this machine fix: set public_url"},
		{"", hook + "public_url: http://handoff.example", 0, "warning http://handoff.example is plain http"},
		{"", hook + "public_url: https://handoff.example", 0, "ok links start with https://handoff.example"},
		{"", "data_dir: config.yaml", exitFailure, "fix: check data_dir"},
		{"", "email: {smtp_url: 'smtp://u:SECRET@127.0.0.1:1', from: a@example.com}", exitFailure, "PROBLEM the connection to the mail server failed fix: check"},
		{"postgres://u:SECRET@127.0.0.1:1/handoff", "", exitFailure, "PROBLEM cannot reach the database"},
	} {
		contains(t, newInstall(t, tc.databaseURL, tc.settings).doctor(tc.code), tc.want)
	}
}

func TestDoctorSendsOnceToEachChat(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "", "again: {people: [ana], slack_channel: "+room+"}")
	contains(t, tm.doctor(0, "--send"), "sent to the slack channel "+room, "sent to ana by discord", "sent to bo by discord")
	inRoom, inDM := tm.slack.Messages(), tm.discord.Messages(anaDiscord)
	equal(t, len(inRoom), 1)
	equal(t, len(inDM), 1)
	equal(t, len(inRoom[0].Buttons)+len(inDM[0].Buttons), 0)
	contains(t, inRoom[0].Shown, "This is a test message")
	contains(t, inDM[0].Content, "This is a test message")

	tm.discord.CloseDMs(boDiscord)
	tm.slack.Fail("chat.postMessage", slacktest.Fault{Error: "not_in_channel"})
	contains(t, tm.doctor(exitFailure, "--send"), "sent to ana by discord", "PROBLEM could not reach bo by discord", "closed DMs",
		"PROBLEM could not reach the slack channel "+room, "invite the bot", "found 2 problems")
}

func TestDoctorSendsNoLink(t *testing.T) {
	t.Parallel()
	var mails, posts output
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "gone") {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		_, _ = io.Copy(&posts, r.Body)
	}))
	t.Cleanup(hook.Close)

	in := newInstall(t, "", fmt.Sprintf(`
email: {smtp_url: "smtp://%s", from: handoff@example.com}
people: {ana: {email: ana@example.com}}
routes: {a: {people: [ana], webhook: %[2]s/SECRET}, b: {webhook: %[2]s/gone/SECRET}}`, mailServer(t, &mails), hook.URL))
	contains(t, in.doctor(exitFailure, "--send"), "Email ok", "sent to ana by email", `sent to the webhook of the route "a"`,
		`PROBLEM could not reach the webhook of the route "b"`, "found 1 problem")
	for _, sent := range []string{mails.String(), posts.String()} {
		contains(t, sent, "This is a test message")
		lacks(t, sent, api.LinkPath, "Answer here", "Open and answer")
	}
}

func TestDoctorWarnsOfAStoredEntryThatCanNeverMatch(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "data_dir: .")
	in.key("old")
	// Only the first release would store this policy.
	db, err := sql.Open("sqlite", filepath.Join(in.dir, "handoff.db"))
	check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), "UPDATE keys SET policy = ? WHERE name = 'old'", `{"version": "1", "tools": {"Bash(npm publish:*)": {"action": "deny"}}}`)
	check(t, err)
	contains(t, in.doctor(0), "warning in the policy of the key old", "Bash(npm publish:*)", "handoff keys update old --policy FILE")
	in.do("keys", "revoke", "old")
	lacks(t, in.doctor(0), "npm publish")
}

func TestDoctorReportsAPolicysRouteThatHasGone(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "routes: {default: {console: true}, finance: {console: true}}")
	file := filepath.Join(in.dir, "policy.yaml")
	check(t, os.WriteFile(file, []byte("tools: {refund: {action: require_approval, route: finance}}"), 0o600))
	in.key("shop", "--policy", file)
	in.doctor(0)
	in.edit("finance:", "renamed:")
	contains(t, in.doctor(exitFailure), `PROBLEM the policy of the key shop uses the route "finance"`)

	calls := filepath.Join(in.dir, "calls.jsonl")
	check(t, os.WriteFile(calls, []byte(`{"tool_name": "refund", "tool_input": {}}`+"\n"), 0o600))
	contains(t, in.try("policy", "test", calls, "--policy", file).stdout, "(route finance)")
}
