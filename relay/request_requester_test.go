package relay_test

import (
	"path"
	"slices"
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/receipt"
)

func TestTheRequesterCannotApprove(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("either")
		for _, who := range []string{" ANA ", ana.ID} {
			id, m := w.ask(agent, api.Ask{RequestedBy: who})
			refused(t, w.act(ana, m, approve), api.Forbidden, "somebody else")
			check(w.act(bo, m, approve))
			token := w.check(agent, id).Receipt
			equal(t, "claim", must(receipt.Verify(token, w.JWKS(), receipt.Want{NotApprover: "ana"})).RequestedBy, "ana")
			equal(t, "verified against the approver", errOf(receipt.Verify(token, w.JWKS(), receipt.Want{NotApprover: "BO"})) == nil, false)
		}
		_, m := w.ask(agent, api.Ask{RequestedBy: "ana"})
		check(w.act(ana, m, deny))
		_, m = w.ask(agent, api.Ask{RequestedBy: "a stranger"})
		check(w.act(ana, m, approve))

		pair := w.agent("pair")
		id, _ := w.ask(pair, api.Ask{RequestedBy: "ana"})
		equal(t, "unreachable with too few others", w.check(pair, id).Unreachable, true)
	}, addEitherRoute)
}

// addEitherRoute adds a route on which one approval, of ana's or bo's, is enough.
func addEitherRoute(c *relay.Config) {
	either := c.Routes["pair"]
	either.Approvals = 1
	c.Routes["either"] = either
}

func TestTheRequesterCannotEditGrantOrUseTheirOwnGrant(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("either")
		_, m := w.ask(agent, api.Ask{RequestedBy: "ana", Action: []byte(`{"amount": 620}`), Editable: []string{"amount"}})
		refused(t, w.act(ana, m, editTo(0, "580")), api.Forbidden, "somebody else")

		askedBy := func(person string) api.ToolCall {
			call := bash("tracker list")
			call.RequestedBy = person
			return call
		}
		m = w.prompted(agent, askedBy("ana"))
		for _, action := range []api.Action{api.ActionApprove, api.ActionGrantSame, api.ActionGrantSimilar} {
			refused(t, w.act(ana, m, api.Input{Action: action}), api.Forbidden, "somebody else")
		}
		w.granted(agent, askedBy("bo"), api.ActionGrantSame) // by ana
		w.decides(agent, api.DecisionAllow, askedBy("bo"))
		w.decides(agent, api.DecisionPending, askedBy("ana"))
	}, addEitherRoute)
}

func TestARequestEscalatesPastItsRequester(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("slow")
		id, m := w.ask(agent, api.Ask{RequestedBy: "ana"})
		check(w.act(cy, m, approve))
		equal(t, "approvals", w.check(agent, id).Approvals, []string{"cy"})
	})
}

func TestAnApprovalByALinkThatIsNobodysOwnCouldBeAnybodys(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("links")
		id, _ := w.ask(agent, api.Ask{})
		prompts := w.posted(id, 2)
		console := prompts[slices.IndexFunc(prompts, func(m api.Message) bool { return m.Shared })]
		check(w.Desk().AnswerLink(t.Context(), path.Base(console.Link), approve))
		token := w.check(agent, id).Receipt
		must(receipt.Verify(token, w.JWKS(), receipt.Want{}))
		equal(t, "verified as not bo's", errOf(receipt.Verify(token, w.JWKS(), receipt.Want{NotApprover: "bo"})) == nil, false)
	})
}
