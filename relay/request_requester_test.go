package relay_test

import (
	"testing"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/receipt"
)

func TestTheRequesterCannotApprove(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		agent := w.agent("either")
		for _, who := range []string{" ANA ", ana.ID} {
			id, m := w.ask(agent, relay.Ask{RequestedBy: who})
			refused(t, w.act(ana, m, approve), relay.Forbidden, "somebody else")
			check(w.act(bo, m, approve))
			token := w.check(agent, id).Receipt
			equal(t, "claim", must(receipt.Verify(token, w.JWKS(), receipt.Want{NotApprover: "ana"})).RequestedBy, "ana")
			equal(t, "verified against the approver", errOf(receipt.Verify(token, w.JWKS(), receipt.Want{NotApprover: "BO"})) == nil, false)
		}
		_, m := w.ask(agent, relay.Ask{RequestedBy: "ana"})
		check(w.act(ana, m, deny))
		_, m = w.ask(agent, relay.Ask{RequestedBy: "a stranger"})
		check(w.act(ana, m, approve))

		pair := w.agent("pair")
		id, _ := w.ask(pair, relay.Ask{RequestedBy: "ana"})
		equal(t, "unreachable with too few others", w.check(pair, id).Unreachable, true)
	}, func(c *relay.Config) {
		either := c.Routes["pair"]
		either.Approvals = 1
		c.Routes["either"] = either
	})
}
