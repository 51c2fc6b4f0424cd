package slack

import (
	"fmt"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

// maxHomeGrants leaves most of the tab to the requests that wait.
const maxHomeGrants = 10

// homeGrants lists a person's live grants, each with Revoke.
func homeGrants(grants []api.OwnGrant) []slack.Block {
	if len(grants) == 0 {
		return nil
	}
	blocks := []slack.Block{slack.NewHeaderBlock(blockkit.Plain(fmt.Sprintf("Your grants: %d", len(grants))))}
	for _, g := range grants[:min(len(grants), maxHomeGrants)] {
		covers, revoke := card.OwnGrant(g)
		blocks = append(blocks,
			blockkit.Quoted(covers.Label, false, covers.Text),
			slack.NewContextBlock("", blockkit.Markup("Until "+blockkit.LocalTime(g.Until))),
			buttons([]card.Button{revoke}, g.DeliveryID))
	}
	if more := len(grants) - maxHomeGrants; more > 0 {
		blocks = append(blocks, paragraph(fmt.Sprintf("… and %d more, which end sooner. Each has Revoke on its prompt.", more)))
	}
	return blocks
}
