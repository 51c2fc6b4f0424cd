package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/relay/api"
)

const (
	// homeCards is more than fit, as a card takes five blocks or more.
	homeCards = 20
	// homeBlocks is Slack's 100, less those above and below the cards.
	homeBlocks = 96
	// homeBytes leaves a margin under the 250 kB at which Slack refuses a view.
	homeBytes = 200_000
)

const (
	homeEmpty      = "🎉 Nothing is waiting for you. When an agent needs you, its request shows up here."
	homeUnreadable = "⚠️ Your requests could not be loaded. Open this tab again in a moment."
	homeCut        = "✂️ This is too long to show here. Read it whole and answer it on its prompt, in the DM or channel where it was sent."
	homeScreenshot = "🖼️ The agent's screenshot is with the prompt."
)

// refreshHome redraws a person's Home tab, under a warning if there is one.
// Redraws for one person take turns, so an older list never replaces a newer.
func (s *session) refreshHome(ctx context.Context, user, warning string) {
	s.events.Go("home "+user, func() {
		s.followUp(ctx, "draw the Home tab", func(ctx context.Context) error {
			var blocks []slack.Block
			person := api.User{Via: via, ID: user}
			waiting, total, waitingErr := s.desk.Waiting(ctx, person, homeCards)
			grants, grantsErr := s.desk.Grants(ctx, person)
			if err := errors.Join(waitingErr, grantsErr); err != nil {
				s.log.Warn("could not list what waits for a person", "error", err)
				blocks = []slack.Block{paragraph(homeUnreadable)}
			} else {
				blocks = home(waiting, total, warning, homeGrants(grants))
			}
			_, err := s.api.PublishViewContext(ctx, slack.PublishViewContextRequest{
				UserID: user,
				View:   slack.HomeTabViewRequest{Type: slack.VTHomeTab, Blocks: slack.Blocks{BlockSet: blocks}},
			})
			return err
		})
	})
}

// home lays out as many whole cards as fit above the grants, and counts the rest.
func home(waiting []api.Message, total int, warning string, grants []slack.Block) []slack.Block {
	var cards []slack.Block
	encodedGrants, _ := json.Marshal(grants)
	size, more := len(encodedGrants), total
	for _, m := range waiting {
		next := homeCard(m)
		encoded, _ := json.Marshal(next) // publishing would report a failure
		if size += len(encoded); size > homeBytes || len(cards)+len(next)+len(grants) > homeBlocks {
			break
		}
		cards = append(cards, next...)
		more--
	}

	blocks := []slack.Block{paragraph(homeEmpty)}
	if total > 0 {
		blocks = []slack.Block{slack.NewHeaderBlock(blockkit.Plain(fmt.Sprintf("Waiting for you: %d", total)))}
	}
	// Slack does not say when a person leaves the tab, so it is not kept live.
	blocks = append(blocks, slack.NewContextBlock("", blockkit.Markup("As of "+blockkit.LocalTime(time.Now())+". Open this tab again to refresh it.")))
	if warning != "" {
		blocks = append(blocks, paragraph("⚠️ "+warning))
	}
	blocks = append(blocks, cards...)
	if more > 0 {
		blocks = append(blocks, paragraph(fmt.Sprintf("… and %d more. They move up as you answer these.", more)))
	}
	return append(blocks, grants...)
}

// homeCard is a prompt without its thread. As the rest of a cut text is only
// there, such a card can be refused here, but not agreed to.
func homeCard(m api.Message) []slack.Block {
	c := card.New(m)
	words, cut := body(c)
	blocks := append([]slack.Block{slack.NewDividerBlock(), heading(c, "")}, words...)
	if m.Request.HasScreenshot {
		blocks = append(blocks, slack.NewContextBlock("", blockkit.Plain(homeScreenshot)))
	}
	if cut {
		blocks = append(blocks, paragraph(homeCut))
		c.Buttons, c.Controls = slices.DeleteFunc(c.Buttons, agrees), slices.DeleteFunc(c.Controls, agrees)
	}
	// The tab is private and has nowhere to reply, so the live view is a link or nothing.
	if i := slices.IndexFunc(c.Controls, func(b card.Button) bool { return b.ID == card.LiveView }); i >= 0 {
		if c.Controls[i].URL = m.Request.LiveViewURL; !fitsButton(m.Request.LiveViewURL) {
			c.Controls = slices.Delete(c.Controls, i, i+1)
		}
	}
	return append(blocks, rows(c, m.DeliveryID)...)
}

// agrees reports whether a button may give the agent something. It lists those
// that cannot, so that a new kind of button is held back.
func agrees(b card.Button) bool {
	in, _ := card.Input(b.ID, nil)
	return b.ID != card.LiveView && in.Action != api.ActionDeny && in.Action != api.ActionPause
}

// answerInHome follows a click in the Home tab, which has no conversation to
// reply in. The text goes in a dialog or, failing that, at the top of the tab.
func (s *session) answerInHome(ctx context.Context, in interaction, text string) {
	if text != "" {
		if _, err := s.api.OpenViewContext(ctx, in.TriggerID, *notice(text)); err == nil {
			text = ""
		}
	}
	s.refreshHome(ctx, in.User.ID, text)
}
