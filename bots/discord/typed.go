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
	"github.com/handoff/handoff/relay"
)

const pageSize = 100

var errNotStored = errors.New("a typed reply could not be stored")

// typedInDM reports whether a person wrote m to the bot. What bots and apps post
// never answers.
func (m incoming) typedInDM() bool {
	return m.Author.ID != "" && !m.Author.Bot && m.WebhookID == "" && m.GuildID == "" &&
		(m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}

// hear handles a message that has just been typed.
func (b *Bot) hear(ctx context.Context, m incoming) {
	if b.gapsRead.Load() < b.gaps.Load() {
		// A "no" from the outage must not be overtaken by a "yes" from after it.
		// The catch-up logs and retries whatever fails here.
		if oldest, err := b.oldestPrompts(ctx); err == nil && oldest[m.ChannelID] != "" {
			_ = b.readMissed(ctx, m.ChannelID, oldest[m.ChannelID])
		}
	}
	response := b.take(ctx, m)
	if response.Failed {
		b.noteGap()
	}
	b.tell(ctx, m, response)
}

func (b *Bot) take(ctx context.Context, m incoming) reply.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	typed := relay.Typed{User: relay.User{Via: via, ID: m.Author.ID}, Place: m.ChannelID, At: m.SentAt}
	if m.Type == discordgo.MessageTypeReply { // A forward has a reference too.
		typed.Parent = m.Reference.MessageID
	}
	if !m.EditedAt.IsZero() {
		m.Content = "" // It is not what was said at that time, so it earns only a hint.
	}
	return b.handler.Typed(ctx, typed, m.ID, m.Content, true)
}

// tell replies to m. The nonce keeps it to one reply even when no replica can
// reach the database to claim the event.
func (b *Bot) tell(ctx context.Context, m incoming, r reply.Response) {
	if r.Handled || r.Text == "" {
		return
	}
	message := note(r.Text)
	message.Reference = &reference{MessageID: m.ID}
	message.Nonce, message.EnforceNonce = "re"+m.ID, true
	if r.Failed {
		message.Nonce = "err" + m.ID
	}
	b.report(ctx, "reply to a typed message", b.api.callPatiently(ctx, http.MethodPost, discordgo.EndpointChannelMessages(m.ChannelID), message, nil))
}

// noteGap records that messages may have been missed, and has them read.
func (b *Bot) noteGap() {
	b.gaps.Add(1)
	b.catchUp.Request()
}

// readAllMissed reads each DM in which a prompt is pending. Messages that were
// handled before are claimed already, so reading them again does nothing.
func (b *Bot) readAllMissed(ctx context.Context) error {
	gaps := b.gaps.Load()
	oldest, err := b.oldestPrompts(ctx)
	if err != nil {
		return err
	}
	for dm, promptID := range oldest {
		failure := b.readMissed(ctx, dm, promptID)
		if refusal, ok := errors.AsType[*apiError](failure); !ok || !refusal.permanent() {
			err = cmp.Or(err, failure)
		}
	}
	if err == nil {
		b.gapsRead.Store(gaps)
	}
	return err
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

// readMissed handles what was typed in a DM after a message, oldest first.
func (b *Bot) readMissed(ctx context.Context, dm, after string) error {
	for {
		var page []incoming
		endpoint := fmt.Sprintf("%s?limit=%d&after=%s", discordgo.EndpointChannelMessages(dm), pageSize, after)
		if err := b.api.callPatiently(ctx, http.MethodGet, endpoint, nil, &page); err != nil {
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
				return errNotStored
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
