package slack_test

import (
	"fmt"
	"testing"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

func TestACodeIsAskedForAndAnsweredAheadOfABacklogUnderSlacksLimits(t *testing.T) {
	t.Parallel()
	o := openOffice(t, api.Target{Via: "slack", Address: ana, Person: "ana"})
	o.slack.Limit()
	var last api.Result
	for i := range 100 {
		var err error
		last, err = o.agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: fmt.Sprint("backlog ", i)})
		o.must(err)
	}
	id, prompt := o.ask(api.Ask{Kind: api.KindCode, Task: "Sign in"})
	o.reply(prompt, slacktest.Reply{Text: "407319"})
	if code := o.check(id, channeltest.Timeout).Code; code != "407319" {
		t.Errorf("the agent got the code %q", code)
	}
	if state := o.check(last.RequestID, 0).Deliveries[0].State; state != "queued" {
		t.Errorf("the end of the backlog is %s, so the code waited for it", state)
	}
	// One probe is refused after each post that goes through.
	refused, calls := o.slack.Refused("chat.postMessage"), len(o.slack.Calls("chat.postMessage"))
	if refused == 0 || 2*refused > calls {
		t.Errorf("Slack refused %d of %d posts", refused, calls)
	}
}
