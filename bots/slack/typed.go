package slack

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

const unsureOfParent = "It is not certain which request you mean, so nothing was changed. Use the buttons on the request."

// queue names the messages that m must follow. In a DM those are all the others, as
// a bare one can mean any prompt. While the bot is behind, history gives the order
// instead, so that one thread's reading holds up no other.
func (s *session) queue(m message) string {
	if m.direct() && !s.catchUp.Behind() {
		return conversation(m.Channel, "")
	}
	return conversation(m.Channel, m.parent())
}

// handleMessage handles a live message. One that could not be stored is left for Slack to
// send again, and for a catch-up to find should Slack give up first.
func (s *session) handleMessage(ctx context.Context, envelopeID string, m message) {
	ack := sync.OnceFunc(func() { s.ack(ctx, envelopeID, nil) })
	response := s.prepareAndTake(ctx, m, ack)
	if response.Failed {
		s.catchUp.NoteGap()
		return
	}
	ack()
	s.respond(m, response)
}

// prepareAndTake first asks Slack what m's meaning depends on, which as a rule is
// nothing. A refusal never waits for earlier replies.
func (s *session) prepareAndTake(ctx context.Context, m message, ack func()) chat.Response {
	// askSlack acknowledges m if Slack is slow or fails: m is in the history too,
	// where the catch-up finds it in its turn.
	askSlack := func(ask func(context.Context) error) error {
		limited, cancel := context.WithTimeout(ctx, followUpTimeout)
		defer cancel()
		defer time.AfterFunc(storeTimeout, ack).Stop()
		err := ask(limited)
		if _, ofSlack := errors.AsType[*failure](err); ofSlack {
			ack()
		}
		return err
	}

	var underCopy []message
	stray, err := s.underUnrecordedCopy(ctx, m)
	if err == nil && stray {
		var thread []message
		err = askSlack(func(ctx context.Context) (err error) {
			thread, err = s.readThread(ctx, nil, m.Channel, m.parent())
			return err
		})
		switch {
		case len(thread) > 0:
			m.copyOf = s.deliveryShown(thread[0])
			for _, earlier := range thread {
				if earlier.copyOf = m.copyOf; s.mayAnswer(earlier) {
					underCopy = append(underCopy, earlier)
				}
			}
		case s.isSelf(m.ParentUser):
			return s.declineUnknownParent(ctx, m)
		}
	}
	if err == nil && s.catchUp.Behind() {
		var requestID string
		if requestID, err = s.agreesTo(ctx, m); requestID != "" {
			err = askSlack(func(ctx context.Context) error { return s.readAhead(ctx, requestID, underCopy) })
		}
	}
	if err != nil {
		return chat.Response{Failed: true}
	}
	return s.take(ctx, m)
}

// underUnrecordedCopy reports whether m may be under a copy of a prompt that is not on
// record, as a crash just after a post leaves.
func (b *Bot) underUnrecordedCopy(ctx context.Context, m message) (bool, error) {
	if !b.mayBeUnderOurs(m) {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	recorded, err := b.desk.Recorded(ctx, via, relay.Ref{Place: m.Channel, ID: m.parent()})
	return !recorded, err
}

// declineUnknownParent answers a reply under a message of the bot's that Slack will not show.
func (b *Bot) declineUnknownParent(ctx context.Context, m message) chat.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return b.replies.Unplaced(ctx, b.typed(m).User, eventID(m), b.said(m).Text, unsureOfParent)
}

func (b *Bot) agreesTo(ctx context.Context, m message) (requestID string, err error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return b.replies.AgreesTo(ctx, b.typed(m), b.said(m))
}

func (b *Bot) take(ctx context.Context, m message) chat.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	return b.replies.Typed(ctx, b.typed(m), eventID(m), b.said(m), m.direct())
}

func (b *Bot) typed(m message) relay.Typed {
	return relay.Typed{
		User: relay.User{Via: via, ID: m.User}, Place: m.Channel, Parent: m.parent(), CopyOf: m.copyOf,
		At: b.clock.Local(parseTimestamp(m.TS)),
	}
}

func (b *Bot) said(m message) chat.Said {
	said := chat.Read(m.Text, *b.self.Load(), len(m.Files) > 0)
	said.Text = decode(said.Text)
	return said
}

// eventID goes by place and timestamp, as history has no event ids.
func eventID(m message) string { return m.Channel + "/" + m.TS }

// respond has a queue of its own, so that a slow hint holds up no answer. It
// lasts as long as the session, whatever event led to m being taken.
func (s *session) respond(m message, response chat.Response) {
	if response.Text == "" && response.Redraw == nil {
		return
	}
	s.hints.Go(conversation(m.Channel, m.parent()), func() {
		if response.Text != "" {
			s.tell(s.life, m, response.Text)
		}
		s.redrawDuplicate(s.life, relay.Ref{Place: m.Channel, ID: m.parent()}, response)
	})
}

// tell answers m so that only its author sees it. A DM is private already, and there
// an ordinary message also reaches somebody who has put the phone away.
func (b *Bot) tell(ctx context.Context, m message, text string) {
	options := []slack.MsgOption{inert(blockkit.Escape(text))}
	if m.parent() != "" {
		options = append(options, slack.MsgOptionTS(m.parent()))
	}
	if !m.direct() {
		options = append(options, slack.MsgOptionPostEphemeral(m.User))
	}
	b.followUp(ctx, "answer a typed message", func(ctx context.Context) error {
		_, _, err := b.api.PostMessageContext(ctx, m.Channel, options...)
		return err
	})
}
