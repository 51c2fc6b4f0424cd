package relay_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
	"github.com/handoff/handoff/relay/receipt"
)

func TestEachKindEndsAsItShould(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		question := api.Ask{Kind: api.KindQuestion, Options: []string{"eu", "us"}}
		for _, c := range []struct {
			ask          api.Ask
			wrong, right api.Input
			status       api.Status
			said         string
		}{
			{api.Ask{}, done, approve, api.StatusApproved, ""},
			{api.Ask{}, api.Input{Action: api.ActionGrantTool}, api.Input{Action: api.ActionDeny, Text: " use\x00 staging "}, api.StatusDenied, "use staging"},
			{api.Ask{Kind: api.KindCode}, done, deny, api.StatusDenied, ""},
			{api.Ask{Kind: api.KindCaptcha}, approve, done, api.StatusDone, ""},
			{api.Ask{Kind: api.KindSignIn}, api.Input{Action: api.ActionCode, Text: "123456"}, done, api.StatusDone, ""},
			{api.Ask{Kind: api.KindManual}, api.Input{Action: api.ActionDone, Text: strings.Repeat("x", 4001)}, api.Input{Action: api.ActionDone, Text: "ok"}, api.StatusDone, "ok"},
			{question, api.Input{Action: api.ActionAnswer, Text: "asia"}, api.Input{Action: api.ActionChoose, Option: 1}, api.StatusDone, "us"},
			{question, api.Input{Action: api.ActionChoose, Option: 2}, deny, api.StatusDenied, ""},
			{api.Ask{Kind: api.KindQuestion}, api.Input{Action: api.ActionAnswer, Text: " "}, api.Input{Action: api.ActionAnswer, Text: "no"}, api.StatusDone, "no"},
		} {
			id, m := w.ask(agent, c.ask)
			refused(t, w.act(ana, m, c.wrong), api.InvalidArgument, "")
			check(w.act(ana, m, c.right))
			got := w.check(agent, id)
			equal(t, "outcome", []any{got.Status, got.Note + got.Answer, got.AnsweredBy, got.AnsweredVia, got.Version}, []any{c.status, c.said, "ana", "chat", 2})
			w.redrawn(m, status(c.status))
		}
	})
}

func TestOnlyTheRoutesPeopleAnswer(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		id, m := w.ask(w.as(key), api.Ask{})
		for _, user := range []api.User{stranger, bo, {Via: "dm", ID: ana.ID}, {Via: "chat"}} {
			refused(t, w.act(user, m, approve), api.Forbidden, "not one of the people")
			refused(t, w.act(user, m, api.Input{Action: api.ActionPause}), api.Forbidden, "not one of the people")
			refused(t, errOf(w.Desk().View(t.Context(), user, m.DeliveryID)), api.Forbidden, "not one of the people")
		}
		w.stop()
		w.cfg.Routes["default"] = api.Route{}
		w.start()
		refused(t, w.act(ana, m, approve), api.Forbidden, "not one of the people")
		equal(t, "status", w.check(w.as(key), id).Status, api.StatusPending)
	})
}

func TestARaceHasOneOutcomeAndTheLosersAreToldIt(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, replicas := w.agent("default"), []*world{w, w.replica()}
		for range 10 {
			id, m := w.ask(agent, api.Ask{})
			errs := together(6, func(i int) error { return replicas[i%2].act(ana, m, []api.Input{approve, deny, deny}[i%3]) })
			equal(t, "winners", count(errs, isNil), 1)
			outcome := string(w.check(agent, id).Status)
			for _, err := range errs {
				if err != nil {
					refused(t, err, api.Conflict, "You have already "+outcome)
				}
			}
			equal(t, "audit trail", w.events(history.AuditFilter{RequestID: id}), []string{"request.created", "request." + outcome + " ana chat"})
		}
	})
}

func TestALateAnswerIsNoConsentEvenBeforeTheSweep(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{}).Key
		id, m := w.ask(w.as(key), api.Ask{})
		w.stop()
		w.Relay = w.open()
		w.pass(time.Hour)
		refused(t, w.act(ana, m, approve), api.Conflict, "expired")
		got := w.check(w.as(key), id)
		equal(t, "outcome", []any{got.Status, got.Receipt, got.AnsweredBy}, []any{api.StatusExpired, "", ""})
		holds(t, "next", got.Next, "no consent")
	})
}

func TestAnEventIsHandledOnce(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		_, m := w.ask(w.agent("default"), api.Ask{})
		desks := []*relay.Desk{w.Desk(), w.replica().Desk()}
		for _, user := range []api.User{stranger, ana} {
			errs := together(6, func(i int) error {
				return errOf(desks[i%2].Act(t.Context(), api.Event{User: user, ID: "from " + user.ID, DeliveryID: m.DeliveryID}, approve))
			})
			equal(t, "silent twins", count(errs, func(err error) bool { return errors.Is(err, api.ErrHandled) }), 5)
		}
	})
}

func TestQuorumCountsPeople(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("pair")
		action := json.RawMessage(`{"service":"api","replicas":3}`)
		id, m := w.ask(agent, api.Ask{Action: action})
		equal(t, "deliveries, with no link that is nobody's own", w.recorded(agent, id).Deliveries, []api.Delivery{{Via: "chat", To: "pair", State: "sent"}})
		equal(t, "mentions", m.Mentions, []string{ana.ID, bo.ID})

		check(w.act(ana, m, approve))
		refused(t, w.act(anaOnDM, m, approve), api.Conflict, "1 more approval")
		w.redrawn(m, func(r api.Request) bool { return r.Status == api.StatusPending && len(r.Approvals) == 1 })
		check(w.act(bo, m, approve))
		claims := must(receipt.Verify(w.check(agent, id).Receipt, w.JWKS(), receipt.Want{Action: action, MinApprovers: 2}))
		equal(t, "claims", []any{claims.Issuer, claims.RequestID, claims.Approvers}, []any{"https://relay.example", id, []string{"ana", "bo"}})

		id, m = w.ask(agent, api.Ask{})
		check(w.act(ana, m, approve))
		check(w.act(bo, m, deny))
		equal(t, "after one denial", w.check(agent, id).Status, api.StatusDenied)
	})
}

func TestAWaitEndsWithTheAnswer(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent, other := w.agent("default"), w.replica()
		for want, end := range map[api.Status]func(api.Message){
			api.StatusApproved: func(m api.Message) { check(w.act(ana, m, approve)) },
			api.StatusDenied:   func(m api.Message) { check(other.act(ana, m, deny)) },
			api.StatusExpired:  func(api.Message) { w.pass(time.Hour) },
		} {
			id, m := w.ask(agent, api.Ask{})
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second) // before the wait's own end
			result := w.startWait(ctx, agent, id)
			end(m)
			equal(t, "status", (<-result).Status, want)
			equal(t, "status with too long a wait", must(agent.Check(ctx, api.Check{RequestID: id, WaitSeconds: 3600})).Status, want)
			check(ctx.Err())
			cancel()
		}
	})
}

func TestAWaitThatEndsFirstLeavesTheRequestPending(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("default")
		got := must(agent.Ask(t.Context(), api.Ask{Kind: api.KindManual, Task: "x", WaitSeconds: 0.05}))
		holds(t, "next", got.Next, "call check_request with this request_id and wait_seconds 45")

		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		result := w.startWait(ctx, agent, got.RequestID)
		w.Drain()
		equal(t, "status on shutdown", (<-result).Status, api.StatusPending)
		check(ctx.Err())
	})
}

func TestALinkAnswersAsItsSourceOrItsPerson(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		for address, name := range map[string]string{"": "console", "ana@example.com": "ana"} {
			id, _ := w.ask(agent, api.Ask{})
			for _, m := range w.posted(id, 2) {
				if m.Address != address {
					continue
				}
				token := strings.TrimPrefix(m.Link, "https://relay.example/a/")
				for _, forged := range []string{"", m.DeliveryID, m.DeliveryID + strings.Repeat("0", 32), token + "0", "\x00" + token} {
					refused(t, w.Desk().AnswerLink(t.Context(), forged, approve), api.NotFound, "link")
				}
				refused(t, w.Desk().AnswerLink(t.Context(), token, api.Input{Action: api.ActionPause}), api.InvalidArgument, "chat")
				equal(t, "viewed", must(w.Desk().ViewLink(t.Context(), token)).Request.Status, api.StatusPending)
				check(w.Desk().AnswerLink(t.Context(), token, approve))
				refused(t, w.Desk().AnswerLink(t.Context(), token, deny), api.Conflict, "already approved")
				if text := string(must(json.Marshal(w.check(agent, id)))) + w.log.String(); strings.Contains(text, token) {
					t.Error("the link is in a result or the log")
				}
			}
			got := w.check(agent, id)
			equal(t, "credit", []string{got.AnsweredBy, got.AnsweredVia}, []string{name, "link"})
		}
	})
}

func TestWaitingListsWhatAPersonMayStillAnswer(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		later, _ := w.ask(w.agent("links"), api.Ask{})
		sooner, _ := w.ask(w.agent("default"), api.Ask{TTLSeconds: new(60.0)})
		voted, m := w.ask(w.agent("pair"), api.Ask{})
		check(w.act(ana, m, approve))
		waiting := func(user api.User, limit int) []any {
			messages, total, err := w.Desk().Waiting(t.Context(), user, limit)
			check(err)
			listed := []any{total}
			for _, m := range messages {
				listed = append(listed, m.Request.ID+m.Link)
			}
			return listed
		}
		equal(t, "ana's", waiting(ana, 10), []any{2, sooner, later})
		equal(t, "ana's first", waiting(ana, 1), []any{2, sooner})
		equal(t, "bo's", waiting(bo, 10), []any{1, voted})
		equal(t, "a stranger's", waiting(stranger, 10), []any{0})
	})
}

func TestTheVoteOfSomebodyWhoLeftTheRouteIsDropped(t *testing.T) {
	defer catch(t)
	withPeople := func(c *relay.Config, people ...string) {
		route := c.Routes["pair"]
		route.People = people
		c.Routes["pair"] = route
	}
	each(t, func(t *testing.T, w *world) {
		key := w.key(relay.KeyOptions{Route: "pair"}).Key
		id, m := w.ask(w.as(key), api.Ask{})
		deniedID, denied := w.ask(w.as(key), api.Ask{})
		check(w.act(bo, m, approve))
		check(w.act(bo, denied, approve))
		w.stop()
		withPeople(&w.cfg, "ana", "cy")
		w.start()

		check(w.act(ana, m, approve))
		result := w.check(w.as(key), id)
		equal(t, "status", result.Status, api.StatusPending)
		equal(t, "approvals", result.Approvals, []string{"ana"})
		check(w.act(cy, m, approve))
		result = w.check(w.as(key), id)
		equal(t, "final approvals", result.Approvals, []string{"ana", "cy"})
		equal(t, "the receipt's", must(receipt.Verify(result.Receipt, w.JWKS(), receipt.Want{})).Approvers, result.Approvals)

		check(w.act(ana, denied, deny))
		equal(t, "approvals of a denied request", w.check(w.as(key), deniedID).Approvals, []string{})
	}, func(c *relay.Config) { withPeople(c, "ana", "bo", "cy") })
}
