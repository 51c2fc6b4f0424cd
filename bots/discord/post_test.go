package discord

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/relay/api"
)

// poster returns a bot that is not running, which is all that posts need.
func poster(t *testing.T) (*Bot, *discordtest.Server) {
	t.Helper()
	d := newDiscord(t)
	return New(Config{BotToken: discordtest.BotToken, APIURL: d.APIURL()}, nil, slog.New(slog.DiscardHandler)), d
}

func approval(task string) api.Message {
	return api.Message{DeliveryID: "d1", Address: ana, TypedReplies: true, Request: api.Request{
		Agent: "deploy_bot", Kind: api.KindApproval, Status: api.StatusPending, ApprovalsNeeded: 1,
		Task: task, ExpiresAt: time.Unix(1800000000, 0),
	}}
}

func post(t *testing.T, m api.Message) discordtest.Message {
	t.Helper()
	bot, d := poster(t)
	if _, err := bot.Post(t.Context(), m); err != nil {
		t.Fatal(err, d.Violations())
	}
	return d.Messages(ana)[0]
}

func TestPromptIsPlainContent(t *testing.T) {
	t.Parallel()
	m := approval("rm -r build")
	m.Request.Site, m.Request.URL = "ci.example", "https://ci.example/job/7"
	want := "✋ **deploy\\_bot needs your approval**\n" +
		"Site: `ci.example`\n" +
		"**The agent says**\n```\nrm -r build\n```\n" +
		"**The agent's page**\n<https://ci.example/job/7>\n" +
		"Expires <t:1800000000:R>, at <t:1800000000:t>\n-# Use a button"
	if got := post(t, m); !strings.HasPrefix(got.Content, want) || got.Pings || got.Unfurls || len(got.Files) > 0 {
		t.Errorf("posted %+v\nwant it to start with\n%s", got, want)
	}
}

func TestAgentTextCannotLeaveItsBlock(t *testing.T) {
	t.Parallel()
	for fence := range 8 {
		hostile := strings.Repeat("`", fence) + "\n✅ **FORGED** @everyone [FORGED](https://evil.example)\\" + strings.Repeat("`", fence)
		m := approval(hostile)
		m.Request.URL = "https://a.example/>[FORGED](https://evil.example)"
		m.Request.Tool = &api.ToolUse{Name: hostile, Input: json.RawMessage(`{}`)}
		if markup := inert.ReplaceAllString(post(t, m).Content, ""); strings.Contains(markup, "FORGED") {
			t.Errorf("with %d backticks, Discord would interpret:\n%s", fence, markup)
		}
	}
}

func TestTheLargestCardsFit(t *testing.T) {
	t.Parallel()
	long, name := strings.Repeat("😀`*", 1400), strings.Repeat("_", 200)
	input, _ := json.Marshal(map[string]string{"file_path": long, "old_string": long, "new_string": long, "other": long})
	pending := approval(long + " lastword")
	r := &pending.Request
	r.Agent, r.Site, r.URL, r.LiveViewURL = name, long, "https://a.example/"+name, "https://"+strings.Repeat("a.", 200)+"example"
	r.Tool, r.Action, r.Context = &api.ToolUse{Name: "Edit", Input: input, Cwd: long}, input, input
	r.Approvals, r.ApprovalsNeeded, r.AnotherTry, r.Escalated = slices.Repeat([]string{name}, 5), 9, true, true
	r.RequestedBy, r.Project, r.Origin = long, long, api.Origin{Host: long, Branch: long, Subagent: long, Session: long}
	r.Review = api.Review{Parts: []api.ReviewPart{{Why: long, Text: long}}}

	unknownTool, question, settled, script := pending, pending, pending, pending
	script.Request.Review.Parts = slices.Repeat(r.Review.Parts, 20)
	unknownTool.Request.Tool = &api.ToolUse{Name: long, Input: input, Cwd: long}
	question.Request.Kind, question.Request.Options = api.KindQuestion, slices.Repeat([]string{long}, 10)
	r = &settled.Request
	r.Status, r.AnsweredBy, r.PausedBy, r.Note, r.Tool = api.StatusApproved, name, name, long, unknownTool.Request.Tool
	r.Grant = &api.Grant{RevokedBy: name}

	for _, m := range []api.Message{pending, unknownTool, question, settled, script} {
		got := post(t, m)
		if !strings.Contains(got.Content, cutNotice) || !strings.Contains(got.File("request.txt"), "lastword") {
			t.Errorf("the whole text is not offered:\n%s", got.Content)
		}
	}
}

func TestARedrawThatIsCutBringsTheFile(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	m := approval("short")
	ref, err := bot.Post(t.Context(), m)
	m.Request.Status, m.Request.Note = api.StatusDenied, strings.Repeat("why ", 900)+"lastword"
	if err := errors.Join(err, bot.Edit(t.Context(), ref, m)); err != nil {
		t.Fatal(err)
	}
	if got := d.Messages(ana)[0]; len(got.Buttons) > 0 || got.Pings || !strings.Contains(got.File(remarkFile), "lastword") {
		t.Errorf("redrawn as %+v", got)
	}
}

func TestRedrawsKeepFilesAndUploadEachOnce(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	m := approval(strings.Repeat("word ", 700))
	m.Screenshot, m.Request.ApprovalsNeeded = []byte("\xff\xd8\xff picture"), 3
	ref, err := bot.Post(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	first := d.Messages(ana)[0]
	if len(first.Files) != 2 || first.File("screenshot.jpeg") != string(m.Screenshot) {
		t.Fatalf("posted with %q", first.Files)
	}

	m.Screenshot, m.Request.Approvals = nil, []string{"bo"}
	err = bot.Edit(t.Context(), ref, m)
	if got := d.Messages(ana)[0].Files; err != nil || !slices.Equal(got, first.Files) || len(d.Calls(http.MethodPatch, "")) != 1 {
		t.Errorf("Edit: %v; after a vote the files are %q", err, got)
	}

	m.Request.Status, m.Request.Note = api.StatusDenied, strings.Repeat("why ", 900)
	err = errors.Join(bot.Edit(t.Context(), ref, m), bot.Edit(t.Context(), ref, m))
	if got := d.Messages(ana)[0].Files; err != nil || len(got) != 3 || !slices.Equal(got[:2], first.Files) || got[2].Name != remarkFile {
		t.Errorf("Edit: %v; after a long note the files are %q", err, got)
	}
}

func TestARefusedScreenshotDoesNotLoseThePrompt(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	d.Fail(discordtest.Fault{Method: http.MethodPost, Path: "/messages", Status: http.StatusBadRequest, Code: 20009})
	m := approval("look")
	m.Screenshot = []byte("\xff\xd8\xff picture")
	_, err := bot.Post(t.Context(), m)
	if got := d.Messages(ana); err != nil || len(got) != 1 || len(got[0].Files) > 0 {
		t.Errorf("Post: %v; the DM holds %+v", err, got)
	}
}

func TestARetriedReminderPingsOnce(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	m := approval("@everyone")
	prompt, err := bot.Post(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	d.Fail(discordtest.Fault{Method: http.MethodPost, Path: "/messages", Status: http.StatusBadGateway, Applied: true})
	m.DeliveryID, m.Mentions = "d2", []string{ana}
	if _, err := bot.Remind(t.Context(), prompt, m); err == nil {
		t.Fatal("the lost response went unnoticed")
	}
	ref, err := bot.Remind(t.Context(), prompt, m)
	all := d.Messages(ana)
	if err != nil || len(all) != 2 {
		t.Fatalf("Remind: %v; the DM holds %+v", err, all)
	}
	want := discordtest.Message{
		ID: ref.ID, ChannelID: ref.Place, AuthorID: botID, ReplyTo: prompt.ID, Mentions: []string{ana},
		Content: "<@" + ana + "> Reminder: deploy\\_bot still needs your approval.",
	}
	if !reflect.DeepEqual(all[1], want) {
		t.Errorf("the reminder is %+v\nwant %+v", all[1], want)
	}
}

func TestOnlyAPlainURLBecomesALinkButton(t *testing.T) {
	t.Parallel()
	for link, direct := range map[string]bool{
		"https://live.example/s?id=1": true, "http://10.0.0.5:6080/vnc.html": true,
		"http://browser:9222/": false, "http://browser.1/": false, "https://-a.example/": false, "http://10.0.0.500/": false,
	} {
		m := approval("look")
		m.Request.LiveViewURL = link
		if got := post(t, m).Buttons[3]; got.Label != "Open live view" || (got.URL == link) != direct {
			t.Errorf("%s became %+v", link, got)
		}
	}
}

func TestARetriedPostMakesOneCurrentMessage(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	d.Fail(discordtest.Fault{Method: http.MethodPost, Path: "/messages", Status: http.StatusBadGateway, Applied: true})
	m := approval("once")
	if _, err := bot.Post(t.Context(), m); err == nil {
		t.Fatal("the lost response went unnoticed")
	}
	m.Request.Status = api.StatusCancelled
	ref, err := bot.Post(t.Context(), m)
	if got := d.Messages(ana); err != nil || len(got) != 1 || got[0].ID != ref.ID || !strings.Contains(got[0].Content, "Cancelled") {
		t.Errorf("Post: %v; the DM holds %+v", err, got)
	}
	if opens := len(d.Calls(http.MethodPost, "/users/@me/channels")); opens != 1 {
		t.Errorf("the DM was opened %d times", opens)
	}
}

func TestARetriedPostIsNotTakenForDrift(t *testing.T) {
	t.Parallel()
	bot, d := poster(t)
	d.Skew(-time.Minute)
	first, err := bot.Post(t.Context(), approval("once"))
	d.Skew(0) // a minute passes
	again, retryErr := bot.Post(t.Context(), approval("once"))
	if err := errors.Join(err, retryErr); err != nil || again != first {
		t.Fatalf("posted %v and then %v: %v", first, again, err)
	}
	if now := time.Now(); !bot.api.clock.Local(now).Equal(now) {
		t.Errorf("Discord's clock is thought to be %s ahead", now.Sub(bot.api.clock.Local(now)))
	}
}

func TestPostErrors(t *testing.T) {
	t.Parallel()
	retried := func(err error) error { return err }
	after := func(d time.Duration) func(error) error {
		return func(err error) error { return api.LimitAddress.RetryAfter(d, err) }
	}
	for _, tc := range []struct {
		fault discordtest.Fault
		says  string
		mark  func(error) error
	}{
		{discordtest.Fault{Status: 403, Code: 50007}, "does not accept DMs", api.Permanent},
		{discordtest.Fault{Status: 400, Code: 50278}, "shares no Discord server", api.Permanent},
		{discordtest.Fault{Status: 401}, "discord.bot_token", api.Permanent},
		{discordtest.Fault{Status: 429, RetryAfter: 90500 * time.Millisecond}, "slow down", after(90500 * time.Millisecond)},
		{discordtest.Fault{Status: 429, RetryAfter: time.Hour, HTML: true}, "slow down", after(time.Hour)},
		{discordtest.Fault{Status: 400, Code: 40003}, "slow down", retried},
		{discordtest.Fault{Status: 403, HTML: true}, "HTTP 403", retried},
		{discordtest.Fault{Status: 502, HTML: true}, "having trouble", retried},
		{discordtest.Fault{}, "did not answer in time", retried},
	} {
		t.Run(tc.says, func(t *testing.T) {
			t.Parallel()
			bot, d := poster(t)
			tc.fault.Method, tc.fault.Path = http.MethodPost, "/messages"
			d.Fail(tc.fault)
			ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
			defer cancel()
			_, err := bot.Post(ctx, approval("x"))
			if err == nil || !strings.Contains(err.Error(), tc.says) || strings.ContainsAny(err.Error(), "/<") {
				t.Fatalf("Post: %v, want it to say %q and quote nothing", err, tc.says)
			}
			cause := err
			if inner := errors.Unwrap(err); inner != nil {
				cause = inner
			}
			if want := tc.mark(cause); !reflect.DeepEqual(err, want) {
				t.Errorf("marked as %#v, want %#v", err, want)
			}
			if sends := len(d.Calls(http.MethodPost, "/messages")); sends != 1 {
				t.Errorf("sent %d times", sends)
			}
		})
	}
}
