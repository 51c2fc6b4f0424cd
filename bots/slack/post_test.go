package slack_test

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

func TestPromptCallsPeopleInAChannelOnly(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		target   api.Target
		place    string
		mentions bool
	}{{inRoom, room, true}, {inDM, anaDM, false}} {
		o := newOffice(t, c.target)
		_, prompt := o.ask(api.Ask{Kind: api.KindManual, Task: "Plug it in"})
		if got := strings.Contains(prompt.Markup, "<@"+ana+"> <@"+bo+">"); got != c.mentions || prompt.Channel != c.place {
			t.Errorf("a prompt for %s went to %s with:\n%s", c.place, prompt.Channel, prompt.Markup)
		}
	}
}

func pendingMessage() api.Message {
	return api.Message{DeliveryID: "d1", Address: room, Shared: true, Request: api.Request{
		Agent: "deploybot", Kind: api.KindApproval, Status: api.StatusPending, Task: "Deploy", ExpiresAt: time.Unix(1900000000, 0),
	}}
}

func TestPromptFitsACrowdAndShowsLocalTime(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	m := pendingMessage()
	m.Request.Agent, m.Request.Task = strings.Repeat("&", 200), strings.Repeat("&", 4000)
	for i := range 1000 {
		m.Mentions = append(m.Mentions, fmt.Sprintf("U%010d", i))
	}
	ref, err := o.bot.Post(t.Context(), m)
	o.must(err)
	o.must(o.bot.Edit(t.Context(), ref, m))
	prompt := o.said("<!date^1900000000^{date_short_pretty} at {time}|17 Mar 17:46 UTC>")
	if pause := prompt.Buttons[len(prompt.Buttons)-1]; !strings.Contains(pause.Confirm, "cancels every open request") {
		t.Errorf("pausing asks for no confirmation: %+v", pause)
	}
}

func TestErrorsNameCauseAndFix(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	// The marks are opaque, so they are told apart by type.
	permanent, limited := fmt.Sprintf("%T", api.Permanent(nil)), fmt.Sprintf("%T", api.LimitAddress.RetryAfter(0, nil))
	for _, c := range []struct {
		fault      slacktest.Fault
		want, mark string
	}{
		{slacktest.Fault{Error: "not_in_channel"}, "(not_in_channel): invite the bot", permanent},
		{slacktest.Fault{Error: "invalid_auth"}, "slack.bot_token (invalid_auth)", permanent},
		{slacktest.Fault{Error: "restricted_action_read_only_channel"}, "workspace admin", permanent},
		{slacktest.Fault{Error: "is_inactive"}, "(is_inactive): unarchive", permanent},
		{slacktest.Fault{Error: "slack_connect_file_link_sharing_blocked"}, "workspace admin", permanent},
		{slacktest.Fault{RetryAfter: 7}, "rate limiting the bot for 7s", limited},
		{slacktest.Fault{Status: 429}, "rate limiting", limited},
		{slacktest.Fault{Error: "internal_error"}, "(internal_error)", ""},
		{slacktest.Fault{Error: "see http://127.0.0.1/" + room}, "(unknown_error)", ""},
		{slacktest.Fault{Status: 502}, "HTTP 502", ""},
		{slacktest.Fault{Status: 200}, "could not be read", ""},
		{slacktest.Fault{Hang: true}, "did not answer in time", ""},
	} {
		o.slack.Fail("chat.postMessage", c.fault)
		timeout := channeltest.Timeout
		if c.fault.Hang {
			timeout = 100 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		_, err := o.bot.Post(ctx, pendingMessage())
		cancel()
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "127.0.0.1") {
			t.Errorf("%+v gave %v, want %q and no address", c.fault, err, c.want)
		}
		mark := fmt.Sprintf("%T", err)
		if mark != permanent && mark != limited {
			mark = ""
		}
		if mark != c.mark {
			t.Errorf("%+v is marked %q, want %q", c.fault, mark, c.mark)
		}
	}
}

func TestRetryAfterIsObeyed(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.slack.Fail("chat.postMessage", slacktest.Fault{RetryAfter: 2})
	o.approval()
	if calls := o.slack.Calls("chat.postMessage"); len(calls) != 2 || calls[1].Sub(calls[0]) < 1900*time.Millisecond {
		t.Errorf("posted at %v, want twice and 2 s apart", calls)
	}
}

func longAction() api.Ask {
	return api.Ask{Kind: api.KindApproval, Task: "Migrate", Action: json.RawMessage(`{"sql":"` + strings.Repeat("😀", 12000) + ` lastword"}`)}
}

func TestACutPromptGetsItsWholeTextAsAFile(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	o.slack.Fail("files.completeUploadExternal", slacktest.Fault{Status: 500})
	_, prompt := o.ask(longAction())
	if file := o.said("lastword"); file.Thread != prompt.TS || strings.Count(file.File, "😀") != 12000 {
		t.Errorf("got %d bytes in thread %q, want the whole action in %q", len(file.File), file.Thread, prompt.TS)
	}
	if posts := len(o.slack.Calls("chat.postMessage")); posts != 1 {
		t.Errorf("%d posts, want the prompt alone", posts)
	}
}

func TestTheWholeTextGoesAsMessagesIfUploadsAreRefused(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	o.slack.Fail("files.getUploadURLExternal", slacktest.Fault{Error: "missing_scope", Always: true})
	_, prompt := o.ask(longAction())
	o.said("lastword")
	shown := 0
	for _, m := range o.slack.Messages() {
		if m.Thread == prompt.TS {
			shown += strings.Count(m.Shown, "😀")
		}
	}
	if shown != 12000 {
		t.Errorf("the thread shows %d of 12000 characters", shown)
	}
}

func TestLiveViewIsPrivate(t *testing.T) {
	t.Parallel()
	const view = "https://live.example/s/secretview?a=1&b=2"
	ask := api.Ask{Kind: api.KindCaptcha, Task: "Solve it", LiveViewURL: view}

	o := openOffice(t, inRoom)
	_, prompt := o.ask(ask)
	o.must(o.slack.Click(t.Context(), prompt, "Open live view", stranger))
	o.must(o.slack.Click(t.Context(), prompt, "Open live view", ana))
	if m := o.said("<https://live.example/s/secretview?a=1&amp;b=2>"); m.OnlyFor != ana {
		t.Errorf("the live view went to %q", m.OnlyFor)
	}
	_, err := o.slack.Await(o.limited(), func(m slacktest.Message) bool { return m.OnlyFor == stranger })
	o.must(err)
	if n := o.timesSaid("secretview"); n != 1 || strings.Contains(fmt.Sprint(prompt), "secretview") {
		t.Errorf("the live view was given %d times, by the prompt %v", n, prompt)
	}

	o = openOffice(t, inDM)
	_, prompt = o.ask(ask)
	if !slices.ContainsFunc(prompt.Buttons, func(b slacktest.Button) bool { return b.URL == view }) {
		t.Errorf("no button of a DM opens the live view: %+v", prompt.Buttons)
	}
	o.must(o.slack.Click(t.Context(), prompt, "Open live view", ana))
}

func TestAReminderMentionsPeopleEvenInADM(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inRoom)
	for _, address := range []string{room, ana} {
		m := pendingMessage()
		m.Address, m.Shared, m.Mentions = address, address == room, []string{ana}
		prompt, err := o.bot.Post(t.Context(), m)
		o.must(err)
		ref, err := o.bot.Remind(t.Context(), prompt, m)
		o.must(err)
		got := o.said("deploybot still needs your approval")
		if got.TS != ref.ID || got.Channel != prompt.Place || got.Thread != prompt.ID ||
			!strings.Contains(got.Text, "<@"+ana+">") || !strings.Contains(got.Markup, "<@"+ana+">") {
			t.Errorf("the reminder under %v is %+v", prompt, got)
		}
	}
}

func TestAnOddLiveViewDoesNotLoseThePrompt(t *testing.T) {
	t.Parallel()
	o := openOffice(t, inDM)
	_, prompt := o.ask(api.Ask{Kind: api.KindCaptcha, Task: "Solve it", LiveViewURL: "https://live.example/?tab={one two}"})
	o.must(o.slack.Click(o.limited(), prompt, "Open live view", ana))
	if link := o.said("live.example/?tab="); link.OnlyFor != ana {
		t.Errorf("the link went to %q", link.OnlyFor)
	}
}
