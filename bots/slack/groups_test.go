package slack_test

import (
	"testing"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

func TestOnlyAGroupThatIsGoneLosesItsMembersAtOnce(t *testing.T) {
	t.Parallel()
	for refusal, want := range map[string]int{"no_such_subteam": 0, "plan_upgrade_required": 0, "missing_scope": 1, "internal_error": 1} {
		t.Run(refusal, func(t *testing.T) {
			t.Parallel()
			o := newOffice(t)
			o.slack.SetGroup("S0ONCALL", ana)
			o.relay.Reload(relay.Config{Routes: map[string]api.Route{"default": {Group: &api.Group{Via: "slack", ID: "S0ONCALL", Room: room}}}})
			channels := map[string]api.Channel{"slack": o.bot}
			o.must(o.relay.LoadGroups(t.Context(), channels))
			o.approval()

			o.slack.Fail("usergroups.users.list", slacktest.Fault{Error: refusal, Always: true})
			o.relay.Desk().GroupChanged("slack", "S0ONCALL", nil, nil)
			o.until("the refusal", func() bool { return o.relay.LoadGroups(t.Context(), channels) != nil })
			_, waiting, err := o.relay.Desk().Waiting(t.Context(), api.User{Via: "slack", ID: ana}, 1)
			if err != nil || waiting != want {
				t.Errorf("ana may answer %d requests, want %d (error %v)", waiting, want, err)
			}
		})
	}
}
