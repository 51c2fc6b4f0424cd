package relay

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/words"
)

// A Desk takes people's answers. Only channels hold one. The messages of its
// refusals are whole sentences for the person.
type Desk struct{ r *Relay }

// Desk returns the relay's desk.
func (r *Relay) Desk() *Desk { return &Desk{r} }

// An Outcome is the state of a prompt after an [Event].
type Outcome struct {
	Message Message
	// Stray is set when the event came from a duplicate of the prompt. The relay
	// does not know that message, so the bot has to redraw it.
	Stray bool
}

func errUnknownPrompt() error {
	return refuse(NotFound, "This relay does not know that request. It may be too old, or belong to another relay.")
}

// View returns a prompt as it stands, to one of the people who may answer it.
func (d *Desk) View(ctx context.Context, user User, deliveryID string) (Message, error) {
	delivery, err := loadDelivery(d.r.db.Read(ctx), deliveryID)
	if err != nil {
		return Message{}, err
	}
	return d.view(ctx, user, delivery)
}

func (d *Desk) view(ctx context.Context, user User, delivery models.Delivery) (Message, error) {
	rec, err := d.r.current(ctx, delivery.RequestID)
	if err != nil {
		return Message{}, err
	}
	if _, err := d.r.identify(d.r.team(), user, rec); err != nil {
		return Message{}, err
	}
	return d.r.message(rec, delivery)
}

// Act applies a person's input, and returns once it is stored. It returns
// [ErrHandled] for an event that was seen before, [Forbidden] to a stranger,
// [InvalidArgument] for text that cannot be taken, and [Conflict], with the
// Outcome, to somebody who came too late.
func (d *Desk) Act(ctx context.Context, e Event, in Input) (out Outcome, err error) {
	if err := d.r.takeGroupChanges(ctx); err != nil {
		return Outcome{}, err
	}
	if err := d.r.takeEarlier(ctx, e, in); err != nil {
		return Outcome{}, err
	}
	var done acted
	var refusal error
	err = d.r.write(ctx, func(t *tx) error {
		if err := t.claim(e.User, e.ID); err != nil {
			return err
		}
		if err := t.claimEdit(e); err != nil {
			return err
		}
		// Commit after a refusal too, so that the claim is stored and the person is told
		// only once.
		if done, refusal = t.act(e, in); codeOf(refusal) == "" {
			return refusal
		}
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	if out.Stray = done.stray; done.rec != nil {
		if out.Message, err = d.r.message(done.rec, done.delivery); err != nil {
			return Outcome{}, err
		}
	}
	return out, refusal
}

// acted is what an [Outcome] is made from, once the transaction has ended.
type acted struct {
	rec      *record
	delivery models.Delivery
	stray    bool
}

func (t *tx) act(e Event, in Input) (acted, error) {
	if !idPattern.MatchString(e.DeliveryID) {
		return acted{}, errUnknownPrompt()
	}
	request := gorm.Expr("id = (SELECT request_id FROM deliveries WHERE id = ?)", e.DeliveryID)
	if in.Action == ActionPause || in.Action == ActionResume {
		if err := t.lockKeyOf(request); err != nil {
			return acted{}, err
		}
	}
	rec, err := t.endIfDue(t.r.findRecord(t.DB, t.Locking().Where(request), wholeRequest))
	if codeOf(err) == NotFound {
		return acted{}, errUnknownPrompt()
	} else if err != nil {
		return acted{}, err
	}
	by, err := t.r.identify(t.team, e.User, rec)
	if err != nil {
		return acted{}, err
	}
	refusal := t.applyEvent(rec, e, in, by)
	if refusal != nil && codeOf(refusal) == "" {
		return acted{}, refusal
	}
	delivery, err := rec.delivery(t.DB, e.DeliveryID)
	if err != nil {
		return acted{}, err
	}
	rec.actedOn = delivery.ID
	if refusal != nil {
		t.redrawFirst(rec, delivery)
	}

	out := acted{rec: rec, delivery: delivery}
	if e.Ref.ID != "" && e.Ref.ID != delivery.MessageID && e.User.Via == delivery.Via {
		if out.stray, err = t.adopt(rec, delivery, e.Ref); err != nil {
			return acted{}, err
		}
	}
	return out, refusal
}

// adopt handles a click on a message whose id is not stored. If the delivery has no
// message id, as after a crash just after posting, the clicked message is stored as
// its message and redrawn. Otherwise the clicked message is a duplicate.
func (t *tx) adopt(rec *record, delivery models.Delivery, clicked Ref) (stray bool, err error) {
	if delivery.MessageID != "" || rec.pending() {
		return delivery.MessageID != "", nil
	}
	t.AfterCommit(func() { t.r.deliveries.Changed(delivery.ID) })
	return false, t.Exec(`UPDATE deliveries SET state = ?, error = '', place = ?, message_id = ?, posted_at = ?,
		due_at = CASE WHEN owner = '' THEN ? ELSE due_at END WHERE id = ? AND message_id = ''`,
		stateSent, words.Clean(clicked.Place), words.Clean(clicked.ID), t.now, t.now, delivery.ID).Error
}

// identify names the person behind a platform's user, if the current config lets
// them answer this request.
func (r *Relay) identify(team *team, user User, rec *record) (actor, error) {
	if name, known := team.nameOf(user); known && team.mayAnswer(name, rec.Routes) {
		return actor{name: name, via: user.Via}, nil
	}
	r.log.Warn("refused somebody who is not one of the route's people", "request_id", rec.ID, "via", user.Via, "user", user.ID)
	return actor{}, refuse(Forbidden, "You are not one of the people who may answer this request, so nothing was changed.")
}

// Claim returns nil to the first caller for a platform event, and [ErrHandled]
// to every later one. Claim an event before replying to it, unless [Desk.Act]
// has seen it.
func (d *Desk) Claim(ctx context.Context, user User, eventID string) error {
	return d.r.write(ctx, func(t *tx) error { return t.claim(user, eventID) })
}

func (t *tx) claim(user User, eventID string) error {
	if eventID == "" {
		return nil
	}
	result := t.Exec("INSERT INTO claims (id, at) VALUES (?, ?) ON CONFLICT DO NOTHING", claimID(user, eventID), t.now)
	if result.Error == nil && result.RowsAffected == 0 {
		return ErrHandled
	}
	return result.Error
}

func claimID(user User, eventID string) string { return words.Clean(user.Via + " " + eventID) }

// delivery returns one of the request's deliveries. A change has loaded its prompts already.
func (rec *record) delivery(db *gorm.DB, id string) (models.Delivery, error) {
	for _, prompt := range rec.prompts {
		if prompt.ID == id {
			return prompt, nil
		}
	}
	return loadDelivery(db, id)
}

func loadDelivery(db *gorm.DB, id string) (delivery models.Delivery, err error) {
	if !idPattern.MatchString(id) {
		return delivery, errUnknownPrompt()
	}
	found, err := store.Find(db.Where("id = ?", id), &delivery)
	if err == nil && !found {
		err = errUnknownPrompt()
	}
	return delivery, err
}

// An Action is something that a person can do with a prompt.
type Action string

// The actions of an [Input].
const (
	ActionApprove      Action = "approve"
	ActionEdit         Action = "edit"          // approve with the values of Form, one for each [Request.Editable]
	ActionDeny         Action = "deny"          // Text is an optional note
	ActionDone         Action = "done"          // Text is an optional note
	ActionCode         Action = "code"          // Text is the code, as entered in a form
	ActionAnswer       Action = "answer"        // Form, or else Text, answers a question
	ActionChoose       Action = "choose"        // Option is the index of the chosen option
	ActionGrantSame    Action = "grant_same"    // approve, and the same call for [GrantSameFor]
	ActionGrantTool    Action = "grant_tool"    // approve, and any call of the tool for [GrantToolFor]
	ActionGrantSimilar Action = "grant_similar" // approve, and the request's [Review.Needs] for [GrantSimilarFor]
	ActionRevoke       Action = "revoke"        // end the grant
	ActionComment      Action = "comment"       // Text is passed on to the agent, and answers nothing
	ActionRetract      Action = "retract"       // take back the vote that [Event.Typed] cast
	ActionPause        Action = "pause"
	ActionResume       Action = "resume"
)

// How long each sort of grant lasts.
const (
	GrantSameFor    = 8 * time.Hour
	GrantSimilarFor = 8 * time.Hour
	GrantToolFor    = 15 * time.Minute
)

// MaxText is the most characters that a task, a note or an answer may have.
const MaxText = 4000

// An Input is what a person said.
type Input struct {
	Action Action
	Text   string
	Option int
	// Edits is the [Request.Edits] that the person was shown. No approval counts without it.
	Edits int
	// Form is set for a form that has other fields than Text.
	Form *Submission
}

// Agrees reports whether the input would let the agent go on. Such an input must
// not overtake a "no" that was typed before it; the others may overtake anything.
func (in Input) Agrees() bool {
	return !slices.Contains([]Action{ActionDeny, ActionComment, ActionRetract, ActionPause, ActionResume, ActionRevoke}, in.Action)
}

// A Submission is what a person entered in the fields of a form.
type Submission struct {
	// Values is by position, and nil for a field that was left blank or not sent.
	// It may end before the form does. A chosen option is its index, in decimal.
	Values [][]string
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
	// Typed is set for a typed reply, to the ID of the message as it was first sent.
	Typed string
	// EditedAt is set if its author has edited it since. Each edit has an ID of its own.
	EditedAt time.Time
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
