package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/reply"
)

const pageSize = 100

// readMissed reads each DM in which a prompt is pending. Messages that were
// handled before are claimed already, so reading them again does nothing.
func (b *Bot) readMissed(ctx context.Context) error {
	oldest, err := b.oldestPrompts(ctx)
	if err != nil {
		return err
	}
	for dm, promptID := range oldest {
		err = cmp.Or(err, b.readDM(ctx, dm, promptID))
	}
	return err
}

// readBefore takes what was typed in a live message's DM, without waiting for the
// catch-up to come round to it. A database outage is left for the live message
// to meet, so that its author is told.
func (b *Bot) readBefore(ctx context.Context, live incoming) error {
	if oldest, _ := b.oldestPrompts(ctx); oldest[live.ChannelID] != "" {
		return b.readDM(ctx, live.ChannelID, oldest[live.ChannelID])
	}
	return nil
}

// oldestPrompts maps each DM's id to that of its oldest pending prompt.
func (b *Bot) oldestPrompts(ctx context.Context) (map[string]string, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	prompts, err := b.desk.Pending(ctx, via)
	if err != nil {
		return nil, fmt.Errorf("list pending prompts: %w", err)
	}
	oldest := map[string]string{}
	for _, p := range prompts {
		if id, ok := oldest[p.Ref.Place]; !ok || compareIDs(p.Ref.ID, id) < 0 {
			oldest[p.Ref.Place] = p.Ref.ID
		}
	}
	return oldest, nil
}

// readDM handles what was typed in a DM after a message, oldest first. A refusal
// for good counts as nothing typed: a retry would fare no better.
func (b *Bot) readDM(ctx context.Context, dm, after string) error {
	for {
		var page []incoming
		endpoint := fmt.Sprintf("%s?limit=%d&after=%s", discordgo.EndpointChannelMessages(dm), pageSize, after)
		if err := b.api.callPatiently(ctx, http.MethodGet, endpoint, nil, &page); err != nil {
			if refusal, ok := errors.AsType[*apiError](err); ok && refusal.permanent() {
				return nil
			}
			return err
		}
		slices.SortFunc(page, func(a, b incoming) int { return compareIDs(a.ID, b.ID) })
		for _, m := range page {
			after = m.ID
			if !m.typedInDM() {
				continue
			}
			response := b.take(ctx, m)
			if response.Failed {
				return reply.ErrNotStored
			}
			b.tell(ctx, m, response)
		}
		if len(page) < pageSize {
			return nil
		}
	}
}

// compareIDs orders snowflakes, which are decimal and grow with time.
func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
