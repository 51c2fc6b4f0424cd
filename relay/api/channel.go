package api

import (
	"context"
	"time"
)

// A Channel puts a request in front of a person. A message may be posted more
// than once.
//
// Channels neither retry nor store. The relay retries each error unless it is
// marked with [Permanent] or [LimitScope.RetryAfter]. An error's text is logged and shown
// to the agent, so it must hold no URL, address, token or response body.
type Channel interface {
	Post(ctx context.Context, m Message) (Ref, error)
}

// An Editor is a Channel that can bring a posted message up to date. Edits of
// one message never overlap.
type Editor interface {
	Edit(ctx context.Context, ref Ref, m Message) error
}

// An Attacher is a Channel that sends what a prompt cannot hold in a second
// step, which is retried on its own so that the prompt is not posted again.
type Attacher interface {
	// HasAttachments reports whether Attach has anything to send for m.
	HasAttachments(m Message) bool
	Attach(ctx context.Context, prompt Ref, m Message) error
}

// A Reminder is a Channel that can reply to its own prompt, mentioning the
// people. A typed reply to the reminder counts as one to the prompt.
type Reminder interface {
	Remind(ctx context.Context, prompt Ref, m Message) (Ref, error)
}

// A Notifier is a Channel that can send [Message.Notice], whole and with no way to
// answer. It goes under prompt, unless that is the zero Ref. A typed reply to it
// counts as one to the prompt.
type Notifier interface {
	Notify(ctx context.Context, prompt Ref, m Message) (Ref, error)
}

// A Ref is where a message ended up, in the platform's own terms. A channel
// that never comes back to its messages returns the zero Ref.
type Ref struct {
	Place string // the conversation: a chat channel or a DM
	ID    string // the message within it
}

// A Message is a request as it stands now, addressed for one delivery.
type Message struct {
	// DeliveryID is at most 25 letters and digits. Buttons carry it, as a click
	// can arrive before the post's Ref is stored.
	DeliveryID string
	// Address is a user or room id, a mailbox or a URL. It may be a secret.
	Address string
	// AgentSupplied is set when the agent chose Address. A channel that dials it
	// must use relay.Relay.Outbound.
	AgentSupplied bool
	// Shared is set when Address is a room that outsiders can read.
	Shared bool
	// Mentions are the addresses, on this channel, of the people to call.
	Mentions []string
	// Link is the one-tap link, for channels that cannot tell who answers.
	Link string
	// Voted is set when Address is a person's own, and they have approved.
	Voted bool
	// Barred is set when Address is the requester's own. They may only deny.
	Barred bool
	// TypedReplies says whether the route lets people answer by typing.
	TypedReplies bool
	// Reminder is set when a link is sent for the second time, as a reminder.
	Reminder bool
	// Notice is the agent's text for a [Notifier], and may be hostile. If it is about
	// no request, Request has only its Agent.
	Notice string
	// FromRelay is set when Notice is the relay's own text, and not an agent's.
	FromRelay bool
	// Screenshot is a PNG or JPEG. Edits do not get it.
	Screenshot []byte
	Request    Request
}

// Permanent marks a channel's error as one that no retry can fix.
func Permanent(err error) error { return PermanentError{err} }

// A LimitScope says which calls a platform's rate limit covers. Posts, edits and
// attachments are three sorts of call.
type LimitScope int

// The scopes, narrowest first.
const (
	LimitAddress LimitScope = iota // this sort of call, to this address
	LimitMethod                    // this sort of call, to any address
	LimitChannel                   // every call that the channel makes
)

// RetryAfter marks a channel's error as a rate limit. No call within the scope is
// made until d has passed.
func (s LimitScope) RetryAfter(d time.Duration, err error) error { return RateLimitError{err, d, s} }

// A PermanentError is what [Permanent] returns.
type PermanentError struct{ error }

func (e PermanentError) Unwrap() error { return e.error }

// A RateLimitError is what [LimitScope.RetryAfter] returns.
type RateLimitError struct {
	error
	Wait  time.Duration
	Scope LimitScope
}

func (e RateLimitError) Unwrap() error { return e.error }

// A Finding is one result of checking a channel's set-up. It holds no secret.
type Finding struct {
	Severity Severity
	Text     string
	Fix      string // what to do, unless all is fine
}

// A Severity says how much a [Finding] matters.
type Severity int

// The severities, from the mildest.
const (
	Fine    Severity = iota
	Warning          // it works, but perhaps not as meant
	Problem          // somebody will not be reached, or not be heard
)

// A GroupLister is a Channel that can list the user ids of a group's members. An
// error marked with [Permanent] says that the group is gone, and so has no members.
type GroupLister interface {
	Members(ctx context.Context, group string) ([]string, error)
}

// A Listener is a bot that can read typed replies back from its platform.
type Listener interface {
	// Sure reports whether every reply typed on the platform has been heard and stored.
	Sure() bool
	// TakeEarlier is called before consent to a request counts, unless the bot is Sure.
	// It takes the refusals that have been typed so far, within a bounded time. via is
	// the channel that the consent came by. An error turns the consent away.
	TakeEarlier(ctx context.Context, requestID, via string) error
	// Recheck says that there may be unread replies, or an extra copy of a prompt, for
	// requests that were pending at that time or later. It must not block.
	Recheck(since time.Time)
	// Alone gives a time until which no other replica listens on the platform.
	Alone(until time.Time)
}
