package discord

import (
	"context"
	"net/http"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/reply"
	"github.com/handoff/handoff/relay"
)

// typedInDM reports whether a person wrote m to the bot. What bots and apps post
// never answers.
func (m incoming) typedInDM() bool {
	return m.Author.ID != "" && !m.Author.Bot && m.WebhookID == "" && m.GuildID == "" &&
		(m.Type == discordgo.MessageTypeDefault || m.Type == discordgo.MessageTypeReply)
}

// hear handles a message that has just been typed.
func (b *Bot) hear(ctx context.Context, m incoming) {
	if b.catchUp.Behind() && b.readBefore(ctx, m) != nil {
		b.catchUp.NoteGap() // m is in the history too, and is found there in its turn
		return
	}
	response := b.take(ctx, m)
	if response.Failed {
		b.catchUp.NoteGap()
	}
	b.tell(ctx, m, response)
}

func (b *Bot) take(ctx context.Context, m incoming) reply.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	typed := relay.Typed{User: relay.User{Via: via, ID: m.Author.ID}, Place: m.ChannelID, At: b.api.clock.Local(m.SentAt)}
	if m.Type == discordgo.MessageTypeReply { // A forward has a reference too.
		typed.Parent = m.Reference.MessageID
	}
	if !m.EditedAt.IsZero() {
		m.Content = "" // It is not what was said at that time, so it earns only a hint.
	}
	return b.replies.Typed(ctx, typed, m.ID, m.Content, true)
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
