package relay_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// database opens the world's SQLite file a second time, to see what is stored.
func (w *world) database() models.DB {
	db := must(models.OpenSQLite(w.t.Context(), w.cfg.DataDir, false))
	w.t.Cleanup(func() { _ = db.Close() })
	return db
}

// personalLink returns the delivery and token of a request's link to Ana.
func (w *world) personalLink(agent *relay.Agent) (deliveryID, token string) {
	id, _ := w.ask(agent, api.Ask{})
	for _, m := range w.posted(id, 2) {
		if !m.Shared {
			deliveryID, token = m.DeliveryID, strings.TrimPrefix(m.Link, w.cfg.PublicURL+api.LinkPath)
		}
	}
	return deliveryID, token
}

func TestAChatPromptHasNoLinkThatWorks(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	_, prompt := w.ask(w.agent("default"), api.Ask{})
	equal(t, "link of a chat prompt", prompt.Link, "")

	// No token is ever made for a chat prompt, so turn a link's delivery into one.
	id, token := w.personalLink(w.agent("links"))
	must(w.Desk().ViewLink(t.Context(), token))
	check(w.database().Write(t.Context(), func(tx *gorm.DB) error {
		return tx.Model(&models.Delivery{}).Where("id = ?", id).Update("link", false).Error
	}))
	refused(t, errOf(w.Desk().ViewLink(t.Context(), token)), api.NotFound, "link")
	refused(t, w.Desk().AnswerLink(t.Context(), token, approve), api.NotFound, "link")
}

func TestSomebodyTakenOffTheRouteLosesTheirLink(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	_, token := w.personalLink(w.agent("links"))
	w.stop()
	w.cfg.Routes["links"] = api.Route{People: []string{"bo"}, Targets: w.cfg.Routes["default"].Targets}
	w.start()
	refused(t, errOf(w.Desk().ViewLink(t.Context(), token)), api.Forbidden, "no longer")
	refused(t, w.Desk().AnswerLink(t.Context(), token, approve), api.Forbidden, "no longer")
}

func TestARouteWithNoPeopleAdmitsNobody(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "", func(c *relay.Config) { c.Routes["default"] = api.Route{Targets: c.Routes["default"].Targets} })
	agent := w.agent("default")
	id, m := w.ask(agent, api.Ask{})
	for _, user := range []api.User{ana, stranger, {}} {
		refused(t, w.act(user, m, approve), api.Forbidden, "not one of the people")
	}
	equal(t, "status", w.check(agent, id).Status, api.StatusPending)
}

func TestADeletedCodeLeavesTheFiles(t *testing.T) {
	defer catch(t)
	t.Parallel()
	for name, end := range map[string]func(*world, *relay.Agent, string){
		"read": func(w *world, agent *relay.Agent, id string) { w.check(agent, id) },
		"cancelled": func(w *world, agent *relay.Agent, id string) {
			must(agent.Cancel(w.t.Context(), api.Cancel{RequestID: id}))
		},
		"expired": func(w *world, _ *relay.Agent, _ string) { w.pass(time.Hour) },
	} {
		t.Run(name, func(t *testing.T) {
			defer catch(t)
			t.Parallel()
			w := newWorld(t, "")
			agent := w.agent("default")
			id := w.codeReady(agent, "123456")
			var code models.Code
			check(w.database().Read(t.Context()).Take(&code).Error)
			stored := func() bool { return strings.Contains(w.files(), string(code.Sealed)) }
			equal(t, "sealed code in the files", stored(), true)
			end(w, agent, id)
			eventually(t, "the sealed code to leave the files", func() bool { return !stored() })
		})
	}
}

// The clock is the test's way into a call: the caller hangs up at the first time
// that the relay reads it, then at the second, and so on until a call gets through.
func TestACallerThatLeavesDuringTheReadLeavesTheCode(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		id := w.codeReady(w.as(key), "123456")
		w.stop()
		tick := func() {}
		w.cfg.Now = func() time.Time { tick(); return time.Now() }
		agent := must(w.open().Agent(t.Context(), key, "192.0.2.1"))
		for patience := 1; ; patience++ {
			ctx, hangUp := context.WithCancel(t.Context())
			var left atomic.Int64
			left.Store(int64(patience))
			tick = func() {
				if left.Add(-1) == 0 {
					hangUp()
				}
			}
			result, err := agent.Check(ctx, api.Check{RequestID: id})
			hangUp()
			if left.Load() > 0 {
				equal(t, "the caller that stayed", []any{result.Code, err}, []any{"123456", nil})
				return
			}
			equal(t, "code of a caller that left", result.Code, "")
		}
	})
}

func TestALookAlikeHostIsShownInPunycode(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	_, m := w.ask(w.agent("default"), api.Ask{URL: "https://\u0430pple.com/login"})
	equal(t, "page", []string{m.Request.URL, m.Request.Site}, []string{"https://xn--pple-43d.com/login", "xn--pple-43d.com"})
}

func TestSecretsAreTooLongToGuess(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	key := w.key(relay.KeyOptions{Route: "links"})
	agent := w.as(key.Key)
	id, _ := w.ask(agent, api.Ask{})
	deliveryID, token := w.personalLink(agent)
	// 26 characters of base32 are 130 bits, and 32 of hex are 128.
	for secret, shape := range map[string]string{
		key.Key:           `^hk_[A-Z2-7]{26,}$`,
		key.SigningSecret: `^whsec_[A-Za-z0-9+/]{43}=$`,
		id:                `^req_[a-z0-9]{10}[a-z2-7]{26,}$`, // the time comes first
		token:             `^` + deliveryID + `[0-9a-f]{32}$`,
		must(agent.Register(t.Context(), api.Register{Handle: "h"})).Secret: `[A-Z2-7]{26}$`,
	} {
		if !regexp.MustCompile(shape).MatchString(secret) {
			t.Errorf("%s does not match %s", secret, shape)
		}
	}
}

func TestACallbackFollowsNoRedirect(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w, elsewhere := newWorld(t, ""), newReceiver(t)
	hook := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	t.Cleanup(hook.Close)
	_, m := w.ask(w.agent("default"), api.Ask{CallbackURL: hook.URL})
	check(w.act(ana, m, deny))
	eventually(t, "the first try", func() bool { return strings.Contains(w.log.String(), "answered 307") || len(elsewhere.got()) > 0 })
	equal(t, "posts that were redirected", len(elsewhere.got()), 0)
}

func TestAFailedConnectionDoesNotLogTheCallbackURL(t *testing.T) {
	defer catch(t)
	t.Parallel()
	w := newWorld(t, "")
	hook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(hook.Close)
	_, m := w.ask(w.agent("default"), api.Ask{CallbackURL: hook.URL + "/marker-token"})
	check(w.act(ana, m, deny))
	eventually(t, "the failure", func() bool { return strings.Contains(w.log.String(), "a callback was not accepted") })
	equal(t, "URL in the log", strings.Contains(w.log.String(), "marker-token"), false)
}

func TestWaitsAreCapped(t *testing.T) {
	defer catch(t)
	t.Parallel()
	const mostPerAddress, extra = 64, 3
	w := newWorld(t, "", func(c *relay.Config) { c.Anonymous.Route = "default" })
	agent := w.as("")
	id := must(agent.Handoff(t.Context(), api.Handoff{Task: "x"})).RequestID
	statuses := make(chan api.Status, mostPerAddress+extra)
	for range cap(statuses) {
		go func() {
			result, _ := agent.Check(t.Context(), api.Check{RequestID: id, WaitSeconds: 45})
			statuses <- result.Status
		}()
	}
	eventually(t, "the calls past the cap to return", func() bool { return len(statuses) >= extra })
	check(w.act(ana, w.posted(id, 1)[0], done))
	seen := map[api.Status]int{}
	for range cap(statuses) {
		seen[<-statuses]++
	}
	equal(t, "results", seen, map[api.Status]int{api.StatusPending: extra, api.StatusDone: mostPerAddress})
}

// The mark is what sends a webhook's POST through the outbound guard.
func TestATargetThatTheAgentChoseIsMarked(t *testing.T) {
	defer catch(t)
	t.Parallel()
	const hook = "https://chat.example/hook"
	w := newWorld(t, "")
	agent := w.as(w.key(relay.KeyOptions{Route: "links", AllowNotify: []string{hook}}).Key)
	id, _ := w.ask(agent, api.Ask{NotifyWebhook: hook})
	for _, m := range w.posted(id, 3) {
		equal(t, "mark on "+m.Address, m.AgentSupplied, m.Address == hook)
	}
}
