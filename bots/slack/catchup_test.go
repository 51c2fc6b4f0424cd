package slack_test

import (
	"slices"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

const history, replies = "conversations.history", "conversations.replies"

// stall starts the bot, and holds its catch-up at the first call of a method.
func (o *office) stall(method string, later ...slacktest.Fault) {
	o.Helper()
	o.slack.Fail(method, slices.Insert(later, 0, slacktest.Fault{RetryAfter: 3600})...)
	channeltest.Background(o.T, o.bot.Run)
	o.until("the catch-up", func() bool { return len(o.slack.Calls(method)) > 0 })
}

func (o *office) threadsRead(want int) {
	o.Helper()
	if n := len(o.slack.Calls(replies)); n != want {
		o.Errorf("read %d threads, want %d", n, want)
	}
}

// duplicate posts a prompt again, as a crash just after the post leads to.
func (o *office) duplicate(prompt slacktest.Message) slacktest.Message {
	o.Helper()
	m, err := o.relay.Desk().Locate(o.Context(), api.Typed{User: api.User{Via: "slack", ID: ana}, Place: prompt.Channel, Parent: prompt.TS})
	o.must(err)
	ref, err := o.bot.Post(o.Context(), m)
	o.must(err)
	prompt.TS = ref.ID
	return prompt
}

func TestUnderSlacksLimitsALiveReplyGoesAheadOfTheCatchUp(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	o.approval()
	id, prompt := o.ask(api.Ask{Kind: api.KindCode, Task: "Read me the code"})
	o.reply(prompt, slacktest.Reply{Text: "one moment", Missed: true})
	var missed []string
	for range 70 { // more than Slack lets the bot read at once
		id, prompt := o.approval()
		o.reply(prompt, slacktest.Reply{Text: "no", Missed: true})
		missed = append(missed, id)
	}
	o.slack.Limit()
	channeltest.Background(t, o.bot.Run)
	o.is(missed[30], api.StatusDenied) // the fortieth from the newest

	o.reply(prompt, slacktest.Reply{Text: "482139"})
	if got := o.check(id, 0).Code; got != "482139" {
		t.Errorf("once the reply was acknowledged the code was %q", got)
	}
	o.is(missed[0], api.StatusPending)
	if n := o.slack.Refused(replies); n > 0 {
		t.Errorf("Slack refused %d calls", n)
	}
}

func TestOnlyThreadsWithRepliesAreRead(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.approval()
	id, prompt := o.approval()
	o.approval()
	_, chatty := o.approval()
	o.reply(chatty, slacktest.Reply{Text: "hmm", Missed: true})
	o.reply(prompt, slacktest.Reply{Text: "no", Missed: true})
	channeltest.Background(t, o.bot.Run)
	o.is(id, api.StatusDenied)
	o.threadsRead(2)
}

func TestALiveReplyReadsOnlyItsOwnThread(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	o.approval()
	id, prompt := o.approval()
	o.approval()
	o.stall(history, slacktest.Fault{Hang: true, Always: true})
	o.reply(prompt, slacktest.Reply{Text: "yes"})
	o.is(id, api.StatusApproved)
	o.threadsRead(1)
}

func TestARefusalWaitsForNoReading(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	typed, first := o.approval()
	clicked, second := o.approval()
	o.slack.Fail(replies, slacktest.Fault{Hang: true, Always: true})
	o.stall(history, slacktest.Fault{Hang: true, Always: true})
	o.reply(first, slacktest.Reply{Text: "no"})
	o.must(o.slack.Click(o.limited(), second, "Deny", ana))
	o.is(typed, api.StatusDenied)
	o.is(clicked, api.StatusDenied)
	o.threadsRead(0)
}

func TestNoConsentOvertakesAMissedNo(t *testing.T) {
	t.Parallel()
	const boDM = "D0BO"
	for where, no := range map[string]func(anas, bos string) slacktest.Reply{
		"in the thread": func(anas, _ string) slacktest.Reply {
			return slacktest.Reply{User: ana, Channel: anaDM, Thread: anas}
		},
		"bare": func(_, _ string) slacktest.Reply { return slacktest.Reply{User: ana, Channel: anaDM} },
		"in another's DM": func(_, bos string) slacktest.Reply {
			return slacktest.Reply{User: bo, Channel: boDM, Thread: bos}
		},
	} {
		for _, how := range []string{"click", "reply", "bare reply", "missed reply"} {
			t.Run(how+" after one "+where, func(t *testing.T) {
				t.Parallel()
				o := newOffice(t, inDM, api.Target{Via: "slack", Address: bo, Person: "bo"})
				id, _ := o.approval()
				prompts := map[string]slacktest.Message{}
				for _, m := range o.slack.Messages() {
					prompts[m.Channel] = m
				}
				o.slack.Skew(5 * time.Second) // time passes
				missed := no(prompts[anaDM].TS, prompts[boDM].TS)
				missed.Text, missed.Missed = "no", true
				o.must(o.slack.Type(o.limited(), missed))

				switch how {
				case "click":
					o.stall(history)
					o.must(o.slack.Click(o.limited(), prompts[anaDM], "Approve", ana))
				case "reply":
					o.stall(history)
					o.reply(prompts[anaDM], slacktest.Reply{Text: "yes"})
				case "bare reply":
					o.stall(history)
					o.must(o.slack.Type(o.limited(), slacktest.Reply{User: ana, Channel: anaDM, Text: "yes"}))
				default:
					o.reply(prompts[anaDM], slacktest.Reply{Text: "yes", Missed: true})
					channeltest.Background(t, o.bot.Run)
				}
				o.is(id, api.StatusDenied)
			})
		}
	}
}

func TestAClickIsTurnedAwayWhileEarlierRepliesCannotBeRead(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	id, prompt := o.approval()
	o.reply(prompt, slacktest.Reply{Text: "hmm", Missed: true})
	o.stall(replies, slacktest.Fault{Status: 500})
	o.must(o.slack.Click(o.limited(), prompt, "Approve", bo))
	o.said("still being read")
	o.is(id, api.StatusPending)
	o.must(o.slack.Click(o.limited(), prompt, "Approve", bo))
	o.is(id, api.StatusApproved)
}

func TestHistoryIsDecodedAsEventsAre(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	id, prompt := o.approval()
	const odd = `[{"id":"first","color":7}]`
	o.must(o.slack.Type(o.limited(), slacktest.Reply{User: ana, Channel: anaDM, Text: "a log", Attachments: odd, Missed: true}))
	o.reply(prompt, slacktest.Reply{Text: "yes", AppID: "A0OTHER", Missed: true})
	o.reply(prompt, slacktest.Reply{Text: "no", Attachments: odd, Missed: true})
	channeltest.Background(t, o.bot.Run)
	o.is(id, api.StatusDenied)
}

func TestAReplyUnderAnUnrecordedCopyCounts(t *testing.T) {
	t.Parallel()
	for _, target := range []api.Target{inRoom, inDM} {
		for name, missed := range map[string]bool{"live": false, "missed": true} {
			t.Run(name+" in "+target.Address, func(t *testing.T) {
				t.Parallel()
				o := newOffice(t, target)
				id, prompt := o.approval()
				stray := o.duplicate(prompt)
				if missed {
					o.reply(stray, slacktest.Reply{Text: "no", Missed: true})
					channeltest.Background(t, o.bot.Run)
				} else {
					o.stall(history)
					o.reply(stray, slacktest.Reply{Text: "no"})
				}
				o.is(id, api.StatusDenied)
				_, err := o.slack.Await(o.limited(), func(m slacktest.Message) bool { return m.TS == stray.TS && len(m.Buttons) < len(stray.Buttons) })
				o.must(err)
			})
		}
	}
}

func TestAReplyUnderACopyThatCannotBeReadGetsAHint(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.approval()
	o.slack.Fail(replies, slacktest.Fault{Error: "not_allowed_token_type", Always: true})
	o.reply(o.duplicate(prompt), slacktest.Reply{Text: "yes"})
	o.said("Use the buttons")
	o.is(id, api.StatusPending)
}

func TestAMissedReplyUnderACopyIsFoundOnceThePromptIsPostedAgain(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.slack.Fail("chat.postMessage", slacktest.Fault{Status: 500, Applied: true}, slacktest.Fault{Status: 500, Always: true})
	result, err := o.agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"})
	o.must(err)
	stray, err := o.slack.Prompt(o.limited(), "Deploy")
	o.must(err)
	o.reply(stray, slacktest.Reply{Text: "no", Missed: true})
	channeltest.Background(t, o.bot.Run)
	o.reports(o.bot, true, "connected")
	o.slack.Fail("chat.postMessage")
	o.is(result.RequestID, api.StatusDenied)
}

func TestTheCopyThatAFailedPostLeavesLosesItsButtons(t *testing.T) {
	t.Parallel()
	for name, cancel := range map[string]bool{"posted again": false, "cancelled first": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := openOffice(t, inRoom)
			o.until("the bot to catch up", o.bot.Sure)
			o.slack.Fail("chat.postMessage", slacktest.Fault{Status: 500, Applied: true}, slacktest.Fault{Status: 500, Always: true})
			result, err := o.agent.Ask(t.Context(), api.Ask{Kind: api.KindApproval, Task: "Deploy"})
			o.must(err)
			stray, err := o.slack.Prompt(o.limited(), "Deploy")
			o.must(err)
			if cancel {
				_, err = o.agent.Cancel(t.Context(), api.Cancel{RequestID: result.RequestID})
				o.must(err)
			}
			o.slack.Fail("chat.postMessage")
			if m := o.said("extra copy"); m.TS != stray.TS || len(m.Buttons) > 0 {
				t.Errorf("retired %+v, want the first copy with no buttons", m)
			}
			if all := o.slack.Messages(); !cancel && len(all[1].Buttons) == 0 {
				t.Error("the prompt that is on record lost its buttons")
			}
		})
	}
}

func TestConsentByAnotherChannelDoesNotOvertakeAMissedNo(t *testing.T) {
	t.Parallel()
	for want, faults := range map[api.Status][]slacktest.Fault{api.StatusDenied: nil, api.StatusApproved: {{Hang: true}}} {
		t.Run(string(want), func(t *testing.T) {
			t.Parallel()
			o := newOffice(t, inRoom)
			id, prompt := o.approval()
			o.reply(prompt, slacktest.Reply{Text: "no", Missed: true})
			o.stall(replies, faults...)
			pending, err := o.relay.Desk().PromptsOf(t.Context(), "slack", id)
			o.must(err)
			click := api.Event{User: api.User{Via: "discord", ID: "2"}, DeliveryID: pending[0].DeliveryID}
			_, _ = o.relay.Desk().Act(t.Context(), click, api.Input{Action: api.ActionApprove}) // the status tells
			o.is(id, want)
		})
	}
}
