package slack

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/reply"
	"github.com/handoff/handoff/relay"
)

// A message is something said in a conversation, live or read back later.
type message struct {
	Type       string        `json:"type"`
	Subtype    string        `json:"subtype"`
	User       string        `json:"user"`
	BotID      string        `json:"bot_id"`
	AppID      string        `json:"app_id"`
	Edited     *slack.Edited `json:"edited"`
	Channel    string        `json:"channel"`
	TS         string        `json:"ts"`
	Thread     string        `json:"thread_ts"`
	ParentUser string        `json:"parent_user_id"`
	Text       string        `json:"text"`
}

func (m message) direct() bool { return strings.HasPrefix(m.Channel, "D") }

// parent is the message that m replies to. Slack also gives a thread's first
// message a thread, once it has replies.
func (m message) parent() string {
	if m.Thread == m.TS {
		return ""
	}
	return m.Thread
}

// conversation names the messages whose order matters: a DM, or a room's thread.
func (m message) conversation() string {
	if m.direct() {
		return m.Channel
	}
	return m.Channel + "/" + m.Thread
}

// parseTimestamp reads "seconds.microseconds". Anything else comes out as 1970,
// when no request was pending.
func parseTimestamp(ts string) time.Time {
	micros, _ := strconv.ParseInt(strings.Replace(ts, ".", "", 1), 10, 64)
	return time.UnixMicro(micros)
}

// mayAnswer reports whether m is a person's own words, as first sent, in a place
// where a prompt can be answered. The rest of a busy channel costs no query.
func (b *Bot) mayAnswer(m message) bool {
	self := *b.self.Load()
	said := m.Type == slack.TYPE_MESSAGE && m.Edited == nil &&
		(m.Subtype == "" || m.Subtype == slack.MsgSubTypeThreadBroadcast || m.Subtype == slack.MsgSubTypeFileShare)
	// An app can post under a person's user id, and with no subtype.
	byPerson := m.User != "" && m.User != self && m.BotID == "" && m.AppID == ""
	toUs := m.direct() || m.parent() != "" && (m.ParentUser == "" || m.ParentUser == self)
	return said && byPerson && toUs
}

// hear handles a live message. One that could not be stored is left for Slack to
// send again, and for a catch-up to find should Slack give up first.
func (s *session) hear(ctx context.Context, envelopeID string, m message) {
	ack := sync.OnceFunc(func() { s.ack(ctx, envelopeID, nil) })
	if s.catchUp.Behind() {
		// If Slack is slow to say what came before m, or fails to, m is acknowledged all
		// the same: it is in the history too, where the catch-up finds it in its turn.
		slow := time.AfterFunc(storeTimeout, ack)
		err := s.readBefore(ctx, m)
		slow.Stop()
		if err != nil {
			if _, ofSlack := errors.AsType[*failure](err); ofSlack {
				ack()
			}
			s.catchUp.NoteGap()
			return
		}
	}
	response := s.take(ctx, m)
	if response.Failed {
		s.catchUp.NoteGap()
		return
	}
	ack()
	s.hint(ctx, m, response.Text)
}

// hint has a queue of its own, so that a slow one does not hold up the answer
// that follows it.
func (s *session) hint(ctx context.Context, m message, text string) {
	if text != "" {
		s.events.Go("hints "+m.conversation(), func() { s.tell(ctx, m, text) })
	}
}

func (b *Bot) take(ctx context.Context, m message) reply.Response {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	typed := relay.Typed{User: relay.User{Via: via, ID: m.User}, Place: m.Channel, Parent: m.parent(), At: b.clock.Local(parseTimestamp(m.TS))}
	// History has no event ids, so a message goes by its place and timestamp.
	return b.replies.Typed(ctx, typed, m.Channel+"/"+m.TS, decode(m.Text), m.direct())
}

// tell answers m for its author's eyes alone. A DM is private already, and there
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
