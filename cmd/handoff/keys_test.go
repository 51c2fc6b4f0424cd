package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/models/dbtest"
	"github.com/handoff/handoff/relay"
)

func TestKeysBeforeServe(t *testing.T) {
	t.Parallel()
	dbtest.EachEmpty(t, func(t *testing.T, databaseURL string) {
		in := newInstall(t, databaseURL, "routes: {default: {console: true}, ops: {console: true}}")
		equal(t, in.do("keys", "list", "--json"), "[]\n")
		contains(t, in.do("keys", "create", "plain"), "export HANDOFF_KEY=", "whsec_", "claude mcp add")
		contains(t, in.do("keys", "create", "scripted", "--json"), `{"name":"scripted","key":"`, `","signing_secret":"whsec_`)
		made := in.key("careful", "--plan", "free", "--route", "ops",
			"--allow-site", "a.example", "--allow-site", "b.example", "--allow-notify", "https://hooks.example/a,SECRET",
			"--policy", in.write("policy.json", `{"version": "1", "default": "deny"}`))
		contains(t, in.do("keys", "revoke", "scripted"), "Revoked scripted")

		table, listed := in.do("keys", "list"), in.do("keys", "list", "--json")
		contains(t, strings.Join(strings.Fields(table), " "), "careful active free ops",
			"policy; sites: a.example, b.example; notify targets: 1", "plain active pro default", "scripted revoked")
		var keys []relay.Key
		check(t, json.Unmarshal([]byte(listed), &keys))
		equal(t, len(keys), 3)
		equal(t, keys[0].Route, "ops")
		for _, secret := range []string{made.Key, made.SigningSecret, "SECRET"} {
			equal(t, strings.Contains(table+listed, secret), false)
		}
	})
}

func TestKeysRefusals(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	in.key("used")
	in.do("keys", "revoke", "used")
	for want, args := range map[string][]string{
		"handoff: the name used is taken": {"create", "used"},
		"pro or free":                     {"create", "a", "--plan", "gold"},
		`no route "ops"`:                  {"create", "a", "--route", "ops"},
		"cannot read the policy":          {"create", "a", "--policy", in.dir + "/missing.json"},
		"empty.json is empty":             {"create", "a", "--policy", in.write("empty.json", "")},
		`no key named "a"`:                {"revoke", "a"},
	} {
		got := in.try(append([]string{"keys"}, args...)...)
		equal(t, got.code, exitFailure)
		equal(t, got.stdout, "")
		contains(t, got.stderr, want)
	}
}

func TestRevokingReachesARunningRelay(t *testing.T) {
	t.Parallel()
	dbtest.Each(t, func(t *testing.T, databaseURL string) {
		tm := newTeam(t, databaseURL)
		tm.agent.ask(arguments{"kind": "manual", "task": "Plug it in"})
		prompt := tm.slackPrompt("Plug it in")
		tm.do("keys", "revoke", tm.credentials.Name)

		_, err := tm.slack.Await(testContext(t), func(m slacktest.Message) bool {
			return m.TS == prompt.TS && strings.Contains(strings.ToLower(m.Shown), "cancelled")
		})
		check(t, err)
		eventually(t, "the key to be refused", func() bool {
			_, err := tm.relay.connect(tm.credentials.Key)
			return err != nil && strings.Contains(err.Error(), "Unauthorized")
		})
	})
}

func TestACodingKeyComesWithTheCommandThatEnforcesItsPolicy(t *testing.T) {
	t.Parallel()
	in := newInstall(t, "", "")
	for name, flag := range map[string]string{"flag": "--preset=coding", "file": "--policy=" + in.write("policy.yaml", "extends: coding")} {
		printed := in.do("keys", "create", name, flag)
		contains(t, printed, "export HANDOFF_KEY=", "handoff run -- claude")
		lacks(t, printed, "claude mcp add")
	}
}
