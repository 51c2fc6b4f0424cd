package chat

import (
	"context"
	"errors"
	"strings"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// ErrNotStored ends a catch-up at a reply whose [Response] has Failed, so that no
// later reply is taken ahead of it.
var ErrNotStored = errors.New("a typed reply could not be stored")

const (
	deleteIt = "Please delete your message: it may hold a secret, and the bot cannot delete it for you."
	textOnly = "The file did not go to the agent, which gets text only."
)

// Typed handles a message that a person typed, already decoded from the
// platform's markup. In a room (direct is false), talk that is not a reply to a
// prompt gets the zero Response.
func (h Handler) Typed(ctx context.Context, t relay.Typed, eventID string, said Said, direct bool) Response {
	e := relay.Event{User: t.User, ID: eventID}
	m, err := h.Desk.Locate(ctx, t)
	if err != nil {
		response, refused := h.explain(ctx, e, err)
		switch {
		case refused == "":
			return response
		case refused == relay.NotFound && !direct:
			return Response{}
		case refused == relay.NotFound:
			response.Text = "Nothing here is waiting for your answer."
		}
		return h.Unplaced(ctx, t.User, eventID, said.Text, response.Text)
	}

	in, ok := parse(m.Request, said)
	if !ok && m.Request.Discuss && m.Request.Status == relay.StatusPending && strings.TrimSpace(said.Text) != "" {
		in, ok = relay.Input{Action: relay.ActionComment, Text: said.Text}, true
	}
	if !ok {
		return h.once(ctx, e, Response{Text: hint(m, said)})
	}
	e.DeliveryID = m.DeliveryID
	if t.CopyOf != "" {
		e.Ref = relay.Ref{Place: t.Place, ID: t.Parent}
	}
	response, _ := h.act(ctx, e, in)
	if in.Action == relay.ActionComment && !response.Handled && response.Text == "" {
		response.Text = "That went to the agent as a comment, and the request is still waiting. To answer it, use its buttons, or reply " + card.RepliesTo(m.Request).Help + "."
		if said.Files {
			response.Text += " " + textOnly
		}
	}
	if said.Files && !response.Handled && response.Text == "" {
		response.Text = "Your text was taken. " + textOnly
	}
	if in.Action == relay.ActionCode && !response.Handled {
		if response.Text == "" {
			response.Text = "Got the code."
		}
		response.Text += " " + deleteIt
	}
	return response
}

// Unplaced answers text that belongs to no prompt, with the reason why.
func (h Handler) Unplaced(ctx context.Context, user relay.User, eventID, text, why string) Response {
	if _, isCode := relay.TypedCode(text); isCode {
		why += " " + deleteIt
	}
	return h.once(ctx, relay.Event{User: user, ID: eventID}, Response{Text: why})
}

// hint answers text that is not a reply that the request takes.
func hint(m relay.Message, said Said) string {
	r := m.Request
	if r.Status != relay.StatusPending {
		return tooLate(card.New(m))
	}
	replies := card.RepliesTo(r)
	text := "That was not taken as an answer, and the request is still waiting. Use its buttons, or reply " + replies.Help + "." + formHint(r)
	if replies.Action == relay.ActionAnswer && !isClosed(r) && said.isTalk() {
		text = "That was not taken as an answer, as it mentions somebody or asks a question. To send it to the agent all the same, press Answer."
	}
	if said.Files {
		text += " " + textOnly
	}
	if replies.MayBePassword {
		text += " Never type a password here; if you just did, delete your message."
	}
	return text
}
