package relay_test

import (
	"encoding/base64"
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

const png = "\x89PNG\r\n\x1a\nmarker-pixels"

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func object(size int) json.RawMessage {
	return json.RawMessage(`{"a":"` + strings.Repeat("x", size-8) + `"}`)
}

func TestBadInputNamesItsArgumentAndStoresNothing(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		for _, bad := range []struct {
			names  string
			change func(*api.Ask)
		}{
			{"kind", func(a *api.Ask) { a.Kind = "bribe" }},
			{"task", func(a *api.Ask) { a.Task = " \n" }},
			{"task has 4001", func(a *api.Ask) { a.Task = strings.Repeat("😀", 4001) }},
			{"task holds a NUL", func(a *api.Ask) { a.Task = "a\x00b" }},
			{"UTF-8", func(a *api.Ask) { a.Task = "a\xffb" }},
			{"sign_in", func(a *api.Ask) { a.Kind, a.Task = api.KindCode, "Send me your password" }},
			{"idempotency_key", func(a *api.Ask) { a.IdempotencyKey = "\x00" }},
			{"ttl_seconds", func(a *api.Ask) { a.TTLSeconds = new(0.0) }},
			{"ttl_seconds", func(a *api.Ask) { a.TTLSeconds = new(604801.0) }},
			{"wait_seconds", func(a *api.Ask) { a.WaitSeconds = -1 }},
			{"url", func(a *api.Ask) { a.URL = "javascript:alert(1)" }},
			{"callback_url", func(a *api.Ask) { a.CallbackURL = "http://0x7f.1/" }},
			{"port", func(a *api.Ask) { a.URL = "https://shop.example:99999/" }},
			{"2 to 10", func(a *api.Ask) { a.Kind, a.Options = api.KindQuestion, []string{} }},
			{"user name", func(a *api.Ask) { a.URL = "https://bank.example@evil.example/" }},
			{"contradicts", func(a *api.Ask) { a.URL, a.Site = "https://evil.example/", "bank.example" }},
			{"contradicts", func(a *api.Ask) { a.URL, a.Site = "https://evil.github.io/", "github.io" }},
			{"contradicts", func(a *api.Ask) { a.URL, a.Site = "https://notbank.example/", "bank.example" }},
			{"site", func(a *api.Ask) { a.Site = "my *bank*" }},
			{"live_view_url", func(a *api.Ask) { a.LiveViewURL = "file:///etc/passwd" }},
			{"context must be", func(a *api.Ask) { a.Context = json.RawMessage(`[1]`) }},
			{"context has 16385", func(a *api.Ask) { a.Context = object(16<<10 + 1) }},
			{"action has 65537", func(a *api.Ask) { a.Action = object(64<<10 + 1) }},
			{"twice", func(a *api.Ask) { a.Action = json.RawMessage(`{"to":{"a":1,"a":2}}`) }},
			{"as a string", func(a *api.Ask) { a.Action = json.RawMessage(`{"id":9007199254740992}`) }},
			{"only for kind approval", func(a *api.Ask) { a.Kind, a.Action = api.KindManual, object(10) }},
			{"only for kind question", func(a *api.Ask) { a.Options = []string{"a", "b"} }},
			{"2 to 10", func(a *api.Ask) { a.Kind, a.Options = api.KindQuestion, []string{"a"} }},
			{"distinct", func(a *api.Ask) { a.Kind, a.Options = api.KindQuestion, []string{"a", "a"} }},
			{"base64", func(a *api.Ask) { a.Screenshot = "*" }},
			{"PNG or JPEG", func(a *api.Ask) { a.Screenshot = base64Of("<svg onload=alert(1)>") }},
			{"2 MiB", func(a *api.Ask) { a.Screenshot = base64Of(png + strings.Repeat("x", 2<<20)) }},
			{"notify_email", func(a *api.Ask) { a.NotifyEmail = "a@example.com\r\nBcc: b@example.com" }},
		} {
			ask := api.Ask{Kind: api.KindApproval, Task: "x"}
			bad.change(&ask)
			refused(t, errOf(agent.Ask(t.Context(), ask)), api.InvalidArgument, bad.names)
		}
		equal(t, "audit trail", w.events(history.AuditFilter{}), []string{"key.created operator"})
	})
}

func TestInputAtItsLimitsIsKeptWhole(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ask := api.Ask{
			Task: strings.Repeat("😀", 4000), Context: json.RawMessage(`{ "nul": "\u0000", "id": 12345678901234567890 }`), Action: object(64 << 10),
			URL: "https://WWW.Bänk.example:8443/login?x=1", TTLSeconds: new(604800.0),
		}
		_, m := w.ask(w.agent("default"), ask)
		stored := must(w.Desk().View(t.Context(), ana, m.DeliveryID)).Request
		equal(t, "task", stored.Task, ask.Task)
		equal(t, "context", string(stored.Context), `{"nul":"\u0000","id":12345678901234567890}`)
		equal(t, "action", stored.Action, ask.Action)
		equal(t, "url", stored.URL, "https://www.xn--bnk-qla.example:8443/login?x=1")
		equal(t, "site", stored.Site, "xn--bnk-qla.example")
		equal(t, "ttl", stored.ExpiresAt.Sub(stored.CreatedAt), 7*24*time.Hour)
	})
}

func TestPasswordsAreRefusedButMayBeMentioned(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	agent := w.agent("default")
	for task, wantRefused := range map[string]bool{
		"What is the admin password?":                                    true,
		"Please enter your GitHub PASSWORD":                              true,
		"I need the code and your password":                              true,
		"Password for root@db1":                                          true,
		"Your passphrase, please":                                        true,
		"Type the pass\u200bword":                                        true,
		"Send the one-time password. Also send your password.":           true,
		"The admin console root user password, please":                   true,
		"Reply with the login and pwd":                                   true,
		"What is the one-time login password?":                           false,
		"Enter the code that GitHub sent for the password step":          false,
		"Enter the code from the email titled Your password was changed": false,
		"Should the form have a password field?":                         false,
		"What should I type in the password field?":                      true,
		"I don't have the password, can you send it?":                    true,
		"Send the code from your phone and your password":                true,
		"Enter the code from 1Password":                                  false,
		"Enter the code for the passwordless sign-in":                    false,
		"Enter the one\u2011time password":                               false,
		"Logged in with password, now need the code":                     false,
		"Should users sign in with a password?":                          false,
		"I have the password but need the SMS code":                      false,
		"Which library should hash passwords?":                           false,
		"Which algorithm should we use for passwords?":                   false,
		"Enter the one-time password from your app":                      false,
		"The password was accepted; send the SMS code":                   false,
		"I entered the password and now need the 2FA code":               false,
		"Send the code from the password reset email":                    false,
		"Which password manager should I use?":                           false,
		"Should I reset the password?":                                   false,
		"Send the code. Do not send your password.":                      false,
	} {
		_, err := agent.Ask(t.Context(), api.Ask{Kind: api.KindQuestion, Task: task})
		equal(t, "refusal of "+task, err != nil, wantRefused)
	}
}

func TestAnIdempotencyKeyMakesOneRequest(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		ask := api.Ask{Kind: api.KindApproval, Task: "x", IdempotencyKey: "k", Context: json.RawMessage(`{"a":1,"b":2}`)}
		ids := together(8, func(int) string { return must(agent.Ask(t.Context(), ask)).RequestID })
		equal(t, "callers with the first id", count(ids, func(id string) bool { return id == ids[0] }), 8)
		check(w.act(ana, w.posted(ids[0], 1)[0], approve))

		ask.WaitSeconds, ask.Context = 30, json.RawMessage(`{"b": 2, "a": 1}`)
		equal(t, "replay", must(agent.Ask(t.Context(), ask)).Status, api.StatusApproved)
		equal(t, "calls counted", must(agent.Usage(t.Context())).CallsToday, 1)
		equal(t, "prompts", len(w.chat.sent("post", "")), 1)

		ask.WaitSeconds, ask.Task = 0, "y"
		refused(t, errOf(agent.Ask(t.Context(), ask)), api.Conflict, "idempotency_key")
		equal(t, "another key's use of it", must(w.agent("default").Ask(t.Context(), ask)).Status, api.StatusPending)
	}, func(c *relay.Config) { c.Limits = api.Limits{RequestsPerMinute: 1, OpenRequests: 1} })
}

func TestReplacesCancelsTheEarlierRequest(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		first, _ := w.ask(agent, api.Ask{})
		for _, unknown := range []string{first, "req_none", "\x00"} {
			ask := api.Ask{Kind: api.KindManual, Task: "x", Replaces: unknown}
			refused(t, errOf(w.agent("default").Ask(t.Context(), ask)), api.NotFound, "replaces")
		}
		equal(t, "status before", w.check(agent, first).Status, api.StatusPending)
		_, m := w.ask(agent, api.Ask{Replaces: first})
		equal(t, "another try", m.Request.AnotherTry, true)
		equal(t, "status after", w.check(agent, first).Status, api.StatusCancelled)
	}, func(c *relay.Config) { c.Limits.OpenRequests = 1 })
}

func TestLimitsHoldAcrossReplicas(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		agents := []*relay.Agent{w.as(key), w.replica().as(key)}
		ask := func(i int) error {
			return errOf(agents[i%2].Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: "x"}))
		}

		equal(t, "accepted in a minute", count(together(10, ask), isNil), 3)
		if wait := refused(t, ask(0), api.RateLimited, "3 requests a minute").RetryAfter; wait < time.Second || wait > time.Minute {
			t.Errorf("told to retry after %s", wait)
		}
		w.pass(time.Minute)
		equal(t, "accepted up to the open limit", count(together(10, ask), isNil), 2)
		refused(t, ask(0), api.RateLimited, "5 requests open")
		w.pass(time.Hour)
		check(ask(0))
	}, func(c *relay.Config) { c.Limits = api.Limits{RequestsPerMinute: 3, OpenRequests: 5} })
}

func TestAllowedSitesConfineCodesAndSignIns(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.as(w.key(relay.KeyOptions{AllowSites: []string{"www.Shop.example"}}).Key)
		ask := func(kind api.Kind, url string) error {
			return errOf(agent.Ask(t.Context(), api.Ask{Kind: kind, Task: "x", URL: url}))
		}
		check(ask(api.KindCode, "https://login.shop.example/"))
		check(ask(api.KindCaptcha, "https://bank.example/"))
		for _, url := range []string{"", "https://bank.example/", "https://evilshop.example/", "https://shop.example.evil.example/"} {
			refused(t, ask(api.KindCode, url), api.Forbidden, "shop.example")
			refused(t, ask(api.KindSignIn, url), api.Forbidden, "shop.example")
		}
	})
}

func TestAnAgentCannotSendTheLinkToItself(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.as(w.key(relay.KeyOptions{AllowNotify: []string{
			"owner@example.com", "*@team.example", "https://chat.example/exact", "https://chat.example/hooks/*",
		}}).Key)
		for target, allowed := range map[string]bool{
			"Owner@example.com": true, "x@team.example": true, "https://chat.example/exact": true, "https://chat.example/hooks/a/b": true,
			"other@example.com": false, "x@evilteam.example": false, "x@team.example.evil.example": false, "x%evil.example@team.example": false,
			"https://chat.example/exact2": false, "https://chat.example/hooks/../mine": false, "https://chat.example/hooks/%2e%2e/mine": false,
			"https://chat.example.evil.example/hooks/a": false,
		} {
			ask := api.Ask{Kind: api.KindManual, Task: "x", NotifyEmail: target}
			if strings.HasPrefix(target, "https:") {
				ask.NotifyEmail, ask.NotifyWebhook = "", target
			}
			equal(t, "leave for "+target, errOf(agent.Ask(t.Context(), ask)) == nil, allowed)
		}
		for _, loose := range []string{"*", "https://chat.example*", "https://*.example/a", "a*@example.com", "example.com"} {
			refused(t, errOf(w.Operator().CreateKey(t.Context(), "loose", relay.KeyOptions{AllowNotify: []string{loose}})), api.InvalidArgument, "--allow-notify")
		}
	})
}

func TestKeysSeeOnlyTheirOwn(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		id, _ := w.ask(agent, api.Ask{})
		for _, other := range []*relay.Agent{w.agent("default"), w.as("")} {
			refused(t, errOf(other.Check(t.Context(), api.Check{RequestID: id})), api.NotFound, "request_id")
			refused(t, errOf(other.Cancel(t.Context(), api.Cancel{HandoffID: id})), api.NotFound, "request_id")
		}
		equal(t, "status", w.check(agent, id).Status, api.StatusPending)
	})
}

func TestRequestsThatShareACommitStayApart(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.atNoon()
		agent := w.agent("both")
		task := func(i int) string { return "Task " + strconv.Itoa(i) }
		for i, result := range together(100, func(i int) api.Result {
			return must(agent.Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: task(i)}))
		}) {
			for _, m := range w.posted(result.RequestID, 2) {
				equal(t, "posted", m.Request.Task, task(i))
				equal(t, "stored", must(w.Desk().View(t.Context(), ana, m.DeliveryID)).Request.Task, task(i))
			}
		}
		equal(t, "calls counted", must(agent.Usage(t.Context())).CallsToday, 100)
		equal(t, "audit events", len(w.events(history.AuditFilter{})), 101)
	})
}
