package main

import (
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
)

func TestNotifySucceedsOnlyIfSomebodyIsTold(t *testing.T) {
	t.Parallel()
	tm := newTeam(t, "")
	sh := tm.shell()
	equal(t, sh.start("", "notify", "The import has finished").end(), outcome{})
	_, err := tm.slack.Await(testContext(t), func(m slacktest.Message) bool {
		return strings.Contains(m.Shown, "The import has finished")
	})
	if err != nil {
		t.Fatal(err)
	}

	sh.start("", "notify", "Done", "--request", "req_unknown").fails(exitNotAsked, "no request with that id")
	sh.start("", "notify", "Done", "--request", "").fails(exitUsage, "--request is empty")
	tm.shellWith("watcher", "--plan", "free").start("", "notify", "Done").fails(exitNotAsked, "Nobody was told")
}
