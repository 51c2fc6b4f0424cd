package slack_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

func TestOnlyAPersonsOwnNewWordsAnswer(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.approval()
	o.reply(prompt, slacktest.Reply{Text: "yes", BotID: "B0OTHER"})
	o.reply(prompt, slacktest.Reply{Text: "yes", Subtype: "message_changed"})
	o.reply(prompt, slacktest.Reply{Text: "yes", Subtype: "bot_message"})
	o.must(o.slack.Type(t.Context(), slacktest.Reply{User: ana, Channel: room, Text: "yes"}))
	for _, extra := range []string{`"app_id":"A0OTHER"`, `"edited":{"user":"U0BO","ts":"1.000002"}`} {
		o.must(o.slack.Send(t.Context(), "events_api", fmt.Appendf(nil,
			`{"type":"event_callback","event":{"type":"message","user":%q,"channel":%q,"thread_ts":%q,"ts":"%d.000001","text":"yes",%s}}`,
			ana, room, prompt.TS, time.Now().Unix()+1, extra)))
	}
	o.is(id, api.StatusPending)

	o.reply(prompt, slacktest.Reply{Text: "no", Subtype: "thread_broadcast"})
	o.is(id, api.StatusDenied)
	if n := o.timesSaid(""); n != 1 {
		t.Errorf("the bot sent %d messages, want the prompt alone", n)
	}
}

func TestOnlyItsAuthorsEditChangesAReply(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.approval()
	o.reply(prompt, slacktest.Reply{Text: "hmm"})
	o.must(o.slack.Change(o.limited(), slacktest.Change{User: ana, Text: "yes"}))
	o.must(o.slack.Change(o.limited(), slacktest.Change{User: ana, Editor: bo, Text: "yes"}))
	o.is(id, api.StatusPending)
	o.must(o.slack.Change(o.limited(), slacktest.Change{User: ana, Editor: ana, Text: "no", Missed: true}))
	o.slack.Drop()
	o.is(id, api.StatusDenied)
}

func TestTypedMarkupIsDecoded(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.ask(api.Ask{Kind: api.KindCode, Task: "Read me the code"})
	o.reply(prompt, slacktest.Reply{Text: "<tel:0048213975|004-821-3975>"})
	if code := o.is(id, api.StatusCodeReady).Code; code != "0048213975" {
		t.Errorf("the code is %q", code)
	}

	id, prompt = o.ask(api.Ask{Kind: api.KindQuestion, Task: "Where?"})
	o.reply(prompt, slacktest.Reply{Text: "<http://a.example|a.example> &lt;b&gt; &amp;lt; <https://c.example/?d&amp;e> <https://f.example|this>"})
	const want = "a.example <b> &lt; https://c.example/?d&e this (https://f.example)"
	if got := o.is(id, api.StatusDone).Answer; got != want {
		t.Errorf("the answer is %q, want %q", got, want)
	}
}

func TestOddEnvelopesAreAcknowledged(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	for _, c := range [][2]string{
		{"events_api", `{"type":"event_callback","event":{"type":"not_invented_yet"}}`},
		{"events_api", `{"type":"event_callback","event":{"type":"user_change","user":{"id":"U0ANA"}}}`},
		{"events_api", `[]`},
		{"interactive", `{"type":"block_actions","actions":[]}`},
		{"interactive", `{"type":"view_submission"}`},
		{"interactive", `{"type":"view_closed"}`},
		{"interactive", `"text"`},
		{"slash_commands", `{"command":"/handoff"}`},
		{"not_invented_yet", `{}`},
	} {
		if err := o.slack.Send(t.Context(), c[0], json.RawMessage(c[1])); err != nil {
			t.Errorf("%s %s: %v", c[0], c[1], err)
		}
	}
	id, prompt := o.approval()
	o.must(o.slack.Click(t.Context(), prompt, "Approve", ana))
	if got := o.check(id, 0).Status; got != api.StatusApproved {
		t.Errorf("the click was acknowledged while the request was %s", got)
	}
}

func TestAReplyCountsDespiteBlocksThatTheLibraryCannotRead(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.approval()
	o.must(o.slack.Send(t.Context(), "events_api", fmt.Appendf(nil,
		`{"type":"event_callback","event":{"type":"message","user":%q,"channel":%q,"thread_ts":%q,"ts":"%d.000001","text":"no",
		"blocks":[{"type":"actions","elements":[{"type":"not_invented_yet"}]}]}}`, ana, room, prompt.TS, time.Now().Unix()+1)))
	o.is(id, api.StatusDenied)
}

func TestNothingUnstoredPassesForStored(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	_, prompt := o.approval()
	modal, err := o.slack.Open(t.Context(), prompt, "Deny with note", ana)
	o.must(err)
	o.halt()

	o.must(o.slack.Click(t.Context(), prompt, "Approve", ana))
	if m := o.said("try again"); m.OnlyFor != ana {
		t.Errorf("the failure was told to %q", m.OnlyFor)
	}
	if shown, err := o.slack.Submit(t.Context(), modal, "use staging", ana); err != nil || !strings.Contains(shown, "try again") {
		t.Errorf("the form says %q, %v", shown, err)
	}
	if err := o.slack.Type(t.Context(), slacktest.Reply{User: ana, Channel: room, Thread: prompt.TS, Text: "yes"}); err == nil {
		t.Error("a reply that was not stored was acknowledged, so Slack will not send it again")
	}
}

func TestAFormThatDoesNotOpenIsExplained(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	_, prompt := o.approval()
	o.slack.Fail("views.open", slacktest.Fault{Error: "expired_trigger_id"})
	o.must(o.slack.Click(t.Context(), prompt, "Deny with note", ana))
	o.said("press the button again")
}

func TestAHungHintHoldsUpNoAnswer(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inRoom)
	id, prompt := o.approval()
	o.slack.Fail("chat.postEphemeral", slacktest.Fault{Hang: true})
	o.reply(prompt, slacktest.Reply{Text: "hmm"})
	o.reply(prompt, slacktest.Reply{Text: "yes"})
	o.is(id, api.StatusApproved)
}

func TestALooseReplyIsTimedByOurClock(t *testing.T) {
	t.Parallel()
	for _, skew := range []time.Duration{10 * time.Minute, -10 * time.Minute} {
		t.Run(skew.String(), func(t *testing.T) {
			t.Parallel()
			o := newOffice(t, inDM)
			o.slack.Skew(skew)
			channeltest.Background(t, o.bot.Run)
			o.reports(o.bot, true, "connected")
			id, _ := o.approval()
			// Timestamps never go back, so this dates the reply just after the prompt.
			o.slack.Skew(skew - time.Hour)
			o.must(o.slack.Type(t.Context(), slacktest.Reply{User: ana, Channel: anaDM, Text: "yes"}))
			o.is(id, api.StatusPending)

			o.slack.Skew(skew + time.Minute) // time passes
			o.must(o.slack.Type(t.Context(), slacktest.Reply{User: ana, Channel: anaDM, Text: "no"}))
			o.is(id, api.StatusDenied)
		})
	}
}
