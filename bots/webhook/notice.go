package webhook

import (
	"context"
	"fmt"
	"time"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/background"
)

const (
	// noticePiece leaves room in a Discord message for the rest of a notice's card.
	noticePiece = 1300
	// piecePause keeps the pieces of one notice within Discord's rate limit, as a retry
	// starts again from the first.
	piecePause = 400 * time.Millisecond
)

// Notify posts a notice. There is no page on which to read the rest, so a long one
// takes several posts.
func (c *channel) Notify(ctx context.Context, _ api.Ref, m api.Message) (api.Ref, error) {
	notice := card.Notice(m)
	whole := notice.Parts[0]
	pieces := card.Split(whole.Text, noticePiece)
	for i, piece := range pieces {
		if i > 0 && !background.Sleep(ctx, piecePause) {
			return api.Ref{}, ctx.Err()
		}
		part := card.Part{Label: whole.Label, Text: piece}
		if len(pieces) > 1 {
			part.Label += fmt.Sprintf(" (%d of %d)", i+1, len(pieces))
		}
		notice.Parts = []card.Part{part}
		if _, err := c.send(ctx, m, layOut(notice, "")); err != nil {
			return api.Ref{}, err
		}
	}
	return api.Ref{}, nil
}
