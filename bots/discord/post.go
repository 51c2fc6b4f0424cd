package discord

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
)

// Post sends the prompt to the user's DM. A retry within a few minutes finds the
// first message instead of making a second.
func (b *Bot) Post(ctx context.Context, m api.Message) (api.Ref, error) {
	dm, err := b.api.dm(ctx, m.Address)
	if err != nil {
		return api.Ref{}, classify(err)
	}
	prompt, files := render(m)
	prompt.attach(files...)
	if len(m.Screenshot) > 0 {
		prompt.attach(screenshot(m.Screenshot))
	}
	posted, err := b.create(ctx, dm, m.DeliveryID, prompt)
	if len(m.Screenshot) > 0 && hasCode(err, codeExplicitContent, codeTooLarge) {
		b.log.Warn("Discord refused a screenshot, so the prompt goes without it", "request_id", m.Request.ID)
		m.Screenshot = nil
		return b.Post(ctx, m)
	}
	if err != nil {
		return api.Ref{}, classify(err)
	}
	ref := api.Ref{Place: dm, ID: posted.ID}
	if posted.Content != prompt.Content {
		// It is the first try's message, and the request has moved on since.
		return ref, b.Edit(ctx, ref, m)
	}
	return ref, nil
}

// Remind replies to a prompt, mentioning its person.
func (b *Bot) Remind(ctx context.Context, prompt api.Ref, m api.Message) (api.Ref, error) {
	message := reminder(m)
	message.Reference = &reference{MessageID: prompt.ID}
	posted, err := b.create(ctx, prompt.Place, m.DeliveryID, message)
	if err != nil {
		return api.Ref{}, classify(err)
	}
	return api.Ref{Place: prompt.Place, ID: posted.ID}, nil
}

// create posts a message, unless one with that nonce has just been posted.
func (b *Bot) create(ctx context.Context, dm, nonce string, message outgoing) (posted incoming, err error) {
	message.Nonce, message.EnforceNonce = nonce, true
	err = b.api.call(ctx, http.MethodPost, discordgo.EndpointChannelMessages(dm), message, &posted, message.files()...)
	return posted, err
}

// Edit redraws a prompt, which keeps its files.
func (b *Bot) Edit(ctx context.Context, ref api.Ref, m api.Message) error {
	endpoint := discordgo.EndpointChannelMessage(ref.Place, ref.ID)
	prompt, files := render(m)
	// An edit that lists no attachments leaves them be, and its response tells
	// which there are. Only one that newly cuts the text takes a second call.
	var edited incoming
	if err := b.api.call(ctx, http.MethodPatch, endpoint, prompt, &edited); err != nil {
		return classify(err)
	}
	missing := slices.DeleteFunc(files, func(file attachment) bool {
		return slices.ContainsFunc(edited.Attachments, func(a attachment) bool { return a.Name == file.Name })
	})
	// The text from before a person's edit must not be read in place of the new one.
	kept := slices.DeleteFunc(slices.Clone(edited.Attachments), func(a attachment) bool {
		return strings.HasPrefix(a.Name, "request") && a.Name != card.FullTextFile(m.Request)
	})
	if len(missing) == 0 && len(kept) == len(edited.Attachments) {
		return nil
	}
	prompt.Attachments = kept // Discord deletes those that a list leaves out.
	prompt.attach(missing...)
	return classify(b.api.call(ctx, http.MethodPatch, endpoint, prompt, nil, prompt.files()...))
}
