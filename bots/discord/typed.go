package discord

import (
	"context"
	"errors"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

// typedInDM reports whether a person wrote m to the bot. What bots and apps post
// never answers.
func (m incoming) typedInDM() bool {
	return m.Author.ID != "" && !m.Author.Bot && m.WebhookID == "" && m.GuildID == "" &&
		(m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}

// handleMessage handles a message that has just been typed. A refusal never waits for
// earlier replies.
func (b *Bot) handleMessage(ctx context.Context, m incoming) {
	if b.catchUp.Behind() {
		requestID, err := b.agreesTo(ctx, m)
		if requestID != "" {
			err = b.readAhead(ctx, requestID)
		}
		if err != nil {
			b.catchUp.NoteGap() // m is in the history too, and is found there in its turn
			if requestID == "" || errors.Is(err, chat.ErrNotStored) {
				b.respond(m, chat.NotSaved())
			}
			return
		}
	}
	response := b.take(ctx, m)
	if response.Failed {
		b.catchUp.NoteGap()
	}
	b.respond(m, response)
}

func (b *Bot) agreesTo(ctx context.Context, m incoming) (requestID string, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return b.replies.AgreesTo(ctx, b.typed(m), b.said(m))
}

func (b *Bot) take(ctx context.Context, m incoming) chat.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return b.replies.Typed(ctx, b.typed(m), m.ID, b.said(m), true)
}

func (b *Bot) typed(m incoming) relay.Typed {
	typed := relay.Typed{User: relay.User{Via: via, ID: m.Author.ID}, Place: m.ChannelID, At: b.api.clock.Local(m.SentAt)}
	if m.Type == discordgo.MessageTypeReply { // A forward has a reference too.
		typed.Parent = m.Reference.MessageID
	}
	return typed
}

// said is empty for an edited message, which is not what was said at that time
// and so earns only a hint.
func (b *Bot) said(m incoming) chat.Said {
	if !m.EditedAt.IsZero() {
		return chat.Said{}
	}
	return chat.Read(m.Content, *b.self.Load(), len(m.Attachments) > 0)
}

// respond has a queue of its own, so that a slow hint holds up no answer.
func (b *Bot) respond(m incoming, r chat.Response) {
	if !r.Handled && r.Text != "" {
		b.hints.Go(m.ChannelID, func() { b.tell(b.life, m, r) })
	}
}

// tell replies to m. The nonce keeps it to one reply even when no replica can
// reach the database to claim the event.
func (b *Bot) tell(ctx context.Context, m incoming, r chat.Response) {
	message := note(r.Text)
	message.Reference = &reference{MessageID: m.ID}
	message.Nonce, message.EnforceNonce = "re"+m.ID, true
	if r.Failed {
		message.Nonce = "err" + m.ID
	}
	b.report(ctx, "reply to a typed message", b.api.retryRateLimited(ctx, http.MethodPost, discordgo.EndpointChannelMessages(m.ChannelID), message, nil))
}
