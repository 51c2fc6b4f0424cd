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
	contains(t, tm.do("requests", "list", "--person", "slack:U0NEW"), id)
	check(t, tm.slack.Click(testContext(t), prompt, "Approve", "U0NEW"))
	equal(t, agent.wait(id).AnsweredBy, "slack:U0NEW")
}

func TestDoctorChecksAGroup(t *testing.T) {
	t.Parallel()
	tm := newIdleTeam(t, "", "oncall: {slack_group: S0ONCALL, people: [bo], approvals: 2}")
	contains(t, tm.doctor(exitFailure), "PROBLEM the user group S0ONCALL cannot be listed", "Copy group ID")
	tm.slack.SetGroup("S0ONCALL")
	contains(t, tm.doctor(exitFailure), "PROBLEM the user group S0ONCALL has no members")
	tm.slack.SetGroup("S0ONCALL", boSlack)
	contains(t, tm.doctor(exitFailure), `PROBLEM the route "oncall" needs 2 approvals, but only 1 can answer`)
	tm.slack.SetGroup("S0ONCALL", "U0NEW")
	contains(t, tm.doctor(0), "ok the user group S0ONCALL can be listed; members: 1")
}
