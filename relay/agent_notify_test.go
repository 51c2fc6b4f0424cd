package relay_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// Notify records a notice, with the id of the message that it went under as its Answer.
func (c *channel) Notify(ctx context.Context, prompt api.Ref, m api.Message) (api.Ref, error) {
	m.Request.Answer = prompt.ID
	return refOf(m), c.do(ctx, "notify", m)
}

// notices waits for n notices about a request, or about none, to be on record.
func (w *world) notices(id string, n int) []api.Message {
	w.t.Helper()
	eventually(w.t, "the notices", func() bool { return len(w.chat.sent("notify", id)) >= n })
	w.settle()
	return w.chat.sent("notify", id)
}

func TestANoticeToARouteSurvivesARestartAndIsNoRequest(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{Route: "links"})
		w.stop()
		stopped := must(w.open().Agent(t.Context(), key.Key, ""))
		result := must(stopped.Notify(t.Context(), api.Notice{Text: "Finished"}))
		equal(t, "deliveries", result.Deliveries, []api.Delivery{{Via: "console", To: "console", State: "queued"}, {Via: "email", To: "ana", State: "queued"}})
		w.start()
		for _, m := range w.notices("", 2) {
			equal(t, "sender, text and link", []string{m.Request.Agent, m.Notice, m.Link}, []string{key.Name, "Finished", ""})
		}
		equal(t, "backlog", must(w.Operator().Backlog(t.Context())), history.Backlog{})
		equal(t, "audit trail", w.events(history.AuditFilter{}), []string{"key.created operator", "notice.created"})
	})
}

func TestNoticesWaitForTheirPromptAndKeepTheirOrder(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		release := make(chan struct{})
		w.chat.setHook(func(ctx context.Context, verb string, _ api.Message) error {
			if verb == "post" {
				select {
				case <-release:
				case <-ctx.Done():
				}
			}
			return nil
		})
		agent := w.agent("default")
		id := must(agent.Ask(t.Context(), manual)).RequestID
		for _, text := range []string{"first", "second"} {
			must(agent.Notify(t.Context(), api.Notice{RequestID: id, Text: text}))
			w.pass(time.Millisecond)
		}
		must(agent.Notify(t.Context(), api.Notice{Text: "to the route"}))
		eventually(t, "a later notice", func() bool { return len(w.chat.sent("notify", "")) == 1 })
		close(release)
		sent, prompt := w.notices(id, 2), refOf(w.posted(id, 1)[0]).ID
		equal(t, "texts and parents", []string{sent[0].Notice, sent[0].Request.Answer, sent[1].Notice, sent[1].Request.Answer}, []string{"first", prompt, "second", prompt})
		equal(t, "the request's deliveries", len(w.check(agent, id).Deliveries), 1)
	})
}

func TestNoticesAreRefusedLikeRequests(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		notify := func(agent *relay.Agent, id, text string) error {
			return errOf(agent.Notify(t.Context(), api.Notice{RequestID: id, Text: text}))
		}
		key := w.key(relay.KeyOptions{Route: "default"})
		agent := w.as(key.Key)
		id, _ := w.ask(agent, manual)
		refused(t, notify(agent, "", " "), api.InvalidArgument, "text is required")
		refused(t, notify(agent, "", strings.Repeat("x", 4001)), api.InvalidArgument, "4000")
		refused(t, notify(agent, id, "Reply with your password"), api.InvalidArgument, "sign_in")
		refused(t, notify(w.agent("default"), id, "x"), api.NotFound, "")
		for range 20 {
			check(notify(agent, id, "x"))
		}
		refused(t, notify(agent, id, "x"), api.Conflict, "20 notices")
		check(notify(agent, "", "x"))
		refused(t, notify(agent, "", "x"), api.RateLimited, "requests a minute")
		check(w.Operator().PauseKey(t.Context(), key.Name))
		refused(t, notify(agent, "", "x"), api.Forbidden, "paused")

		watched := must(w.as("").Notify(t.Context(), api.Notice{Text: "x"}))
		equal(t, "a watch-only caller's deliveries", watched.Deliveries, []api.Delivery{})
	}, func(cfg *relay.Config) { cfg.Limits.RequestsPerMinute = 22 })
}

func TestAPauseDropsTheNoticesThatAreNotSentYet(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.chat.setHook(func(context.Context, string, api.Message) error { return errors.New("down") })
		key := w.key(relay.KeyOptions{Route: "default"})
		must(w.as(key.Key).Notify(t.Context(), api.Notice{Text: "x"}))
		check(w.Operator().PauseKey(t.Context(), key.Name))
		w.settle()
		w.chat.setHook(nil)
		w.pass(time.Minute)
		eventually(t, "an empty outbox", func() bool { return must(w.Operator().Backlog(t.Context())) == history.Backlog{} })
		equal(t, "notices sent", len(w.chat.sent("notify", "")), 0)
	})
}

func TestANoticeCollectsNoAnswerToSomethingElse(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("dm")
		id, _ := w.ask(agent, manual)
		w.recorded(agent, id)
		locate := func(parent string) (api.Message, error) {
			return w.Desk().Locate(t.Context(), api.Typed{User: anaOnDM, Place: anaOnDM.ID, Parent: parent, At: w.cfg.Now()})
		}
		w.pass(time.Minute)
		must(locate(""))

		must(w.agent("dm").Notify(t.Context(), api.Notice{Text: "Shall I go on?"}))
		refused(t, errOf(locate(refOf(w.notices("", 1)[0]).ID)), api.NotFound, "")
		w.pass(9 * time.Minute)
		refused(t, errOf(locate("")), api.Conflict, "not certain")
		w.pass(time.Minute)
		must(locate(""))

		must(agent.Notify(t.Context(), api.Notice{RequestID: id, Text: "It is the blue cable"}))
		under := must(locate(refOf(w.notices(id, 1)[0]).ID))
		check(w.act(anaOnDM, under, done))
		equal(t, "status", w.check(agent, id).Status, api.StatusDone)
	})
}

func TestANoticeToARouteIsDeletedAfterRetention(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		must(w.agent("dm").Notify(t.Context(), api.Notice{Text: "Finished"}))
		ref := refOf(w.notices("", 1)[0])
		recorded := func() bool { return must(w.Desk().Recorded(t.Context(), "dm", ref)) }
		equal(t, "on record", recorded(), true)
		w.stop()
		w.pass(91 * 24 * time.Hour)
		w.start()
		eventually(t, "the purge", func() bool { return !recorded() })
	})
}
