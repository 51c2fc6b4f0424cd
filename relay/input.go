package relay

import "time"

// An Action is something that a person can do with a prompt.
type Action string

// The actions of an [Input].
const (
	ActionApprove   Action = "approve"
	ActionDeny      Action = "deny"       // Text is an optional note
	ActionDone      Action = "done"       // Text is an optional note
	ActionCode      Action = "code"       // Text is the code, as entered in a form
	ActionAnswer    Action = "answer"     // Text answers a question that has no options
	ActionChoose    Action = "choose"     // Option is the index of the chosen option
	ActionGrantSame Action = "grant_same" // approve, and the same call for [GrantSameFor]
	ActionGrantTool Action = "grant_tool" // approve, and any call of the tool for [GrantToolFor]
	ActionRevoke    Action = "revoke"     // end the grant
	ActionPause     Action = "pause"
	ActionResume    Action = "resume"
)

// How long each sort of grant lasts.
const (
	GrantSameFor = 8 * time.Hour
	GrantToolFor = 15 * time.Minute
)

// MaxText is the most characters that a task, a note or an answer may have.
const MaxText = 4000

// An Input is what a person said.
type Input struct {
	Action Action
	Text   string
	Option int
}

// A User is somebody on a chat platform, who may or may not be a known person.
type User struct {
	Via string // the channel's name
	ID  string // the id that the platform vouches for
}

// An Event is a click, a form submission or a typed reply on one prompt.
type Event struct {
	User User
	// ID is the platform's id for the event, the same on a redelivery and on
	// every replica.
	ID         string
	DeliveryID string
	// Ref is the message that was clicked, where the platform says.
	Ref Ref
}

// A Typed is where and when somebody typed a message.
type Typed struct {
	User  User
	Place string
	// Parent is the id of the message that it replies to, if any.
	Parent string
	// CopyOf is the delivery that Parent's buttons name, if the bot has found Parent
	// to be a message of its own that is not on record.
	CopyOf string
	At     time.Time
}

// A Prompt is a posted message whose request is pending.
type Prompt struct {
	Ref      Ref
	Shared   bool
	PostedAt time.Time

	RequestID, DeliveryID string
	// AskedAt is when the request was made. No copy of the prompt is older.
	AskedAt      time.Time
	TypedReplies bool
}
