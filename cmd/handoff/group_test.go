package main

import "testing"

func TestAGroupsMemberAnswersByDM(t *testing.T) {
	t.Parallel()
	tm := newIdleTeam(t, "", "oncall: {slack_group: S0ONCALL}")
	tm.slack.SetGroup("S0ONCALL")
	tm.start()
	agent := tm.relay.agent(tm.key("pager", "--route", "oncall").Key)
	id := agent.ask(arguments{"kind": "approval", "task": "Fail over"})

	tm.slack.SetGroup("S0ONCALL", "U0NEW")
	check(t, tm.slack.AnnounceGroup(testContext(t), "S0ONCALL"))
	prompt := tm.slackPrompt("Fail over")
	check(t, tm.slack.Click(testContext(t), prompt, "Approve", boSlack))
	equal(t, agent.call("check_request", arguments{"request_id": id}).Status, "pending")
	check(t, tm.slack.Click(testContext(t), prompt, "Approve", "U0NEW"))
	equal(t, agent.wait(id).AnsweredBy, "slack:U0NEW")
}
