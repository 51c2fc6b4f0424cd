package discord

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/discord/discordtest"
	"github.com/handoff/handoff/relay/api"
)

const (
	botID  = "900000000000000001"
	invite = "https://discord.com/oauth2/authorize?client_id=" + botID + "&scope=bot&permissions=0"
)

func soundAccount() discordtest.Account {
	return discordtest.Account{
		SessionsLeft: 990,
		Users:        map[string]string{ana: "ana_k", stranger: "someone"},
		Servers:      map[string][]string{"1": {bo}, "2": {ana}},
	}
}

func faults(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f api.Finding) bool { return f.Severity == api.Fine })
}

func TestDiagnoseOnlyReads(t *testing.T) {
	t.Parallel()
	d := newDiscord(t)
	d.SetAccount(soundAccount())
	d.Fail(discordtest.Fault{Method: http.MethodGet, Path: "/members/", Status: 429, RetryAfter: time.Millisecond})
	findings := Diagnose(t.Context(), Config{BotToken: discordtest.BotToken, APIURL: d.APIURL()}, map[string]string{"ana": ana})
	for _, want := range []string{invite, `ana is "ana_k"`, "Server 2", "--send"} {
		if !strings.Contains(fmt.Sprint(findings), want) {
			t.Errorf("%q is not among %v", want, findings)
		}
	}
	identifies, _ := d.Logins()
	if posts := d.Calls(http.MethodPost, ""); len(faults(findings))+len(posts)+len(d.Violations())+identifies > 0 {
		t.Errorf("found %v, posted %v, broke %v and identified %d times", faults(findings), posts, d.Violations(), identifies)
	}
}

func TestDiagnoseNamesTheCauseAndTheFix(t *testing.T) {
	t.Parallel()
	type account = discordtest.Account
	for _, tc := range []struct {
		says, fix string
		warning   bool
		token, id string
		unsent    bool // Discord must not see the token
		change    func(*account)
		fault     discordtest.Fault
	}{
		{says: "has been reset", fix: "Reset Token", token: "an.old.one"},
		{says: "client secret", fix: "Reset Token", token: strings.Repeat("aB3_", 8)},
		{says: "Slack token", fix: "Reset Token", token: "xoxb-1-2", unsent: true},
		{says: "is a URL", fix: "Reset Token", token: "https://hooks.example/1/2", unsent: true},
		{says: "public key", fix: "Reset Token", token: strings.Repeat("0f", 32), unsent: true},
		{says: "application id", fix: "Reset Token", token: botID, unsent: true},
		{says: "line break", fix: "Reset Token", token: "a.b.c\n", unsent: true},
		{says: "having trouble", fix: "discordstatus", fault: discordtest.Fault{Path: "/users/@me", Status: 502, HTML: true}},
		{says: "not one of Discord's", fix: "api_url", fault: discordtest.Fault{Path: "/users/@me", Status: 200, HTML: true}},
		{says: "Interactions Endpoint URL", fix: "Clear", change: func(a *account) { a.InteractionsURL = "https://old.example" }},
		{says: "code grant", fix: "Turn off", warning: true, change: func(a *account) { a.CodeGrant = true }},
		{says: "0 of its 1000", fix: "1h30m", change: func(a *account) { a.SessionsLeft = 0 }},
		{says: "7 of its 1000", fix: "restarting", warning: true, change: func(a *account) { a.SessionsLeft = 7 }},
		{says: "in no Discord server", fix: invite, change: func(a *account) { a.Servers = nil }},
		{says: "not a number", fix: "people.ana.discord", id: "@me"},
		{says: "knows no user", fix: "Copy User ID", id: "12345"},
		{says: "bots cannot answer", fix: "Copy User ID", id: botID},
		{says: "shares no Discord server", fix: invite, id: stranger},
		{says: "Could not check that ana shares", fix: "again", warning: true, fault: discordtest.Fault{Path: "/guilds/2/", Status: 500}},
		{says: "application's settings", fix: "again", warning: true, fault: discordtest.Fault{Path: "/applications/", Status: 500}},
	} {
		t.Run(tc.says, func(t *testing.T) {
			t.Parallel()
			d, setUp := newDiscord(t), soundAccount()
			if tc.change != nil {
				tc.change(&setUp)
			}
			d.SetAccount(setUp)
			if tc.fault.Path != "" {
				tc.fault.Method = http.MethodGet
				d.Fail(tc.fault)
			}
			cfg := Config{BotToken: cmp.Or(tc.token, discordtest.BotToken), APIURL: d.APIURL()}
			findings := Diagnose(t.Context(), cfg, map[string]string{"ana": cmp.Or(tc.id, ana)})

			got := faults(findings)
			if len(got) != 1 || (got[0].Severity == api.Warning) != tc.warning || !strings.Contains(got[0].Text, tc.says) || !strings.Contains(got[0].Fix, tc.fix) {
				t.Errorf("found %+v, want only %q with the fix %q", got, tc.says, tc.fix)
			}
			all, tokenWorks := fmt.Sprint(findings), findings[0].Severity == api.Fine
			if strings.Contains(all, cfg.BotToken) || strings.Contains(all, invite) != tokenWorks {
				t.Errorf("the token is shown, or the invite URL is amiss: %s", all)
			}
			if tc.unsent && len(d.Calls(http.MethodGet, "")) > 0 {
				t.Error("the value was sent to Discord")
			}
		})
	}
}

func TestDiagnoseWithDiscordUnreachable(t *testing.T) {
	t.Parallel()
	d := discordtest.New()
	d.Close()
	got := Diagnose(t.Context(), Config{BotToken: discordtest.BotToken, APIURL: d.APIURL()}, map[string]string{"ana": ana})
	if len(got) != 1 || got[0].Severity != api.Problem || !strings.Contains(got[0].Text, "could not reach Discord") {
		t.Errorf("found %+v", got)
	}
}
