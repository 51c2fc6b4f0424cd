package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

const pageSize = 100

// A dmGroup is the DMs that pending requests link, each with the id of its oldest
// prompt. They are read together, so that one person's "yes" does not overtake
// another's "no".
type dmGroup map[string]string

// A backlog is the pending prompts that take typed replies.
type backlog struct {
	byRequest, byDM map[string][]relay.Prompt
}

func (b *Bot) backlog(ctx context.Context) (backlog, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	prompts, err := b.replies.Pending(ctx, via)
	if err != nil {
		return backlog{}, fmt.Errorf("list pending prompts: %w", err)
	}
	slices.SortFunc(prompts, func(a, b relay.Prompt) int { return compareIDs(a.Ref.ID, b.Ref.ID) })
	all := backlog{map[string][]relay.Prompt{}, map[string][]relay.Prompt{}}
	for _, p := range prompts {
		all.byRequest[p.RequestID] = append(all.byRequest[p.RequestID], p)
		all.byDM[p.Ref.Place] = append(all.byDM[p.Ref.Place], p)
	}
	return all, nil
}

// extract removes a request and all that are linked to it, and returns their DMs.
func (l backlog) extract(requestID string) dmGroup {
	dms := dmGroup{}
	for queue := []string{requestID}; len(queue) > 0; queue = queue[1:] {
		for _, p := range l.byRequest[queue[0]] {
			if dm := p.Ref.Place; dms[dm] == "" {
				dms[dm] = l.byDM[dm][0].Ref.ID
				for _, neighbour := range l.byDM[dm] {
					queue = append(queue, neighbour.RequestID)
				}
			}
		}
		delete(l.byRequest, queue[0])
	}
	return dms
}

// readMissed reads each DM in which a prompt is pending. Messages that were
// handled before are claimed already, so reading them again does nothing.
func (b *Bot) readMissed(ctx context.Context) error {
	all, err := b.backlog(ctx)
	for requestID := range all.byRequest {
		err = cmp.Or(err, b.readGroup(ctx, all.extract(requestID)))
	}
	return err
}

// readAhead takes a request's missed replies without waiting for the catch-up to
// come round to it.
func (b *Bot) readAhead(ctx context.Context, requestID string) error {
	all, err := b.backlog(ctx)
	if err != nil {
		return err
	}
	return b.readGroup(ctx, all.extract(requestID))
}

// takeEarlier takes what was typed to a request before a click: the messages that
// are being handled, and those that were missed.
func (b *Bot) takeEarlier(ctx context.Context, requestID string) error {
	all, err := b.backlog(ctx)
	if err != nil {
		return err
	}
	for _, p := range all.byRequest[requestID] {
		if err := b.messages.Flush(ctx, p.Ref.Place); err != nil {
			return err
		}
	}
	if !b.catchUp.Behind() {
		return nil
	}
	return b.readGroup(ctx, all.extract(requestID))
}

func (b *Bot) upToDate() bool { return b.messages.Idle() && !b.catchUp.Behind() }

// readGroup takes what was typed in the DMs, oldest first, unless that has been
// done since the last gap.
func (b *Bot) readGroup(ctx context.Context, dms dmGroup) error {
	gap := b.catchUp.Gap()
	var missed []incoming
	for dm, oldest := range dms {
		if readAt, _ := b.readAfterGap.Load(dm); readAt == gap {
			continue
		}
		found, err := b.readDM(ctx, dm, oldest)
		if err != nil {
			return err
		}
		missed = append(missed, found...)
	}
	if err := b.learnSelf(ctx, missed); err != nil {
		return err
	}
	slices.SortFunc(missed, func(a, b incoming) int { return compareIDs(a.ID, b.ID) })
	for _, m := range missed {
		response := b.take(ctx, m)
		if response.Failed {
			return chat.ErrNotStored
		}
		b.respond(m, response)
	}
	for dm := range dms {
		b.readAfterGap.Store(dm, gap)
	}
	return nil
}

// readDM returns what was typed in a DM after a message. A permanent refusal counts
// as nothing typed: a retry would fare no better.
func (b *Bot) readDM(ctx context.Context, dm, after string) (typed []incoming, err error) {
	for {
		var page []json.RawMessage
		endpoint := fmt.Sprintf("%s?limit=%d&after=%s", discordgo.EndpointChannelMessages(dm), pageSize, after)
		if err := b.api.retryRateLimited(ctx, http.MethodGet, endpoint, nil, &page); err != nil {
			if refusal, ok := errors.AsType[*apiError](err); ok && refusal.permanent() {
				return typed, nil
			}
			return nil, err
		}
		from := after
		for _, raw := range page {
			// Each is decoded as an event is, so that an odd one hides no other.
			m, ok := decode[incoming](b.log, &discordgo.Event{Type: "MESSAGE_CREATE", RawData: raw})
			if compareIDs(m.ID, after) > 0 {
				after = m.ID
			}
			if ok && m.typedInDM() {
				typed = append(typed, m)
			}
		}
		if len(page) < pageSize || after == from {
			return typed, nil
		}
	}
}

// compareIDs orders snowflakes, which are decimal and grow with time.
func compareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// learnSelf asks for the bot's user id if a reading has come before the gateway's
// greeting and needs it, so that a refusal that mentions the bot is not passed over.
func (b *Bot) learnSelf(ctx context.Context, missed []incoming) error {
	if *b.self.Load() != "" || !slices.ContainsFunc(missed, func(m incoming) bool { return strings.Contains(m.Content, "<@") }) {
		return nil
	}
	var self object
	if err := b.api.retryRateLimited(ctx, http.MethodGet, discordgo.EndpointUser("@me"), nil, &self); err != nil {
		return err
	}
	b.self.Store(&self.ID)
	return nil
}
