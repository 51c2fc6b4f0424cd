package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"strings"
	"time"

	"gorm.io/gorm/clause"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/internal/store"
)

const (
	// noInbox marks a handoff whose outcome only its id can fetch.
	noInbox   = "none"
	inboxPage = 200

	maxHandlesPerKey  = 1000
	maxKeylessHandles = 10_000
	// keylessHandlesPerDay keeps one address from using up the handles of all.
	keylessHandlesPerDay = 20
)

// A Register is the arguments of register_agent.
type Register struct {
	Handle string `json:"handle" jsonschema:"The name to claim, up to 255 characters."`
}

// A Registration is the result of register_agent.
type Registration struct {
	Handle string `json:"handle" jsonschema:"The name that is now yours."`
	Secret string `json:"secret" jsonschema:"Shown only here."`
	Next   string `json:"next" jsonschema:"What to do now."`
}

// An InboxQuery is the arguments of check_inbox.
type InboxQuery struct {
	Handle string `json:"handle,omitempty" jsonschema:"The handle that the handoffs were filed under."`
	Secret string `json:"secret,omitempty" jsonschema:"The handle's secret, if it is registered."`
	After  int64  `json:"after,omitempty" jsonschema:"The id of the last notification that you have seen."`
}

// An Inbox is the result of check_inbox.
type Inbox struct {
	Notifications []Notification `json:"notifications" jsonschema:"Oldest first, and at most 200. Call again with after for the rest."`
}

// A Notification says how a handoff ended.
type Notification struct {
	ID        int64     `json:"id" jsonschema:"Pass the last one as after."`
	HandoffID string    `json:"handoff_id" jsonschema:"The handoff that was settled."`
	Status    Status    `json:"status" jsonschema:"How it ended."`
	Note      string    `json:"note" jsonschema:"What the person added, if anything."`
	At        time.Time `json:"at" jsonschema:"When it ended."`
}

// Register claims a handle within the caller's key. From then on the handle
// needs the secret.
func (a *Agent) Register(ctx context.Context, register Register) (Registration, error) {
	c := a.checkPolicy(toolRegisterAgent, register)
	secret := "hs_" + rand.Text()
	err := c.write(ctx, func(t *tx) error {
		if strings.TrimSpace(register.Handle) == "" {
			return invalid("handle is required: choose a name, such as nightly-billing")
		}
		if err := checkText("handle", register.Handle, maxName); err != nil {
			return err
		}
		if err := c.admitHandle(t); err != nil {
			return err
		}
		result := t.Clauses(clause.OnConflict{DoNothing: true}).
			Create(&models.Handle{KeyName: a.key.Name, Name: register.Handle, SecretHash: hash(secret), CreatedAt: t.now})
		if result.Error == nil && result.RowsAffected == 0 {
			return refuse(Conflict, "that handle is registered already: use its secret, or choose another handle")
		}
		return result.Error
	})
	if err != nil {
		return Registration{}, err
	}
	return Registration{
		Handle: register.Handle,
		Secret: secret,
		Next:   "Keep this secret, as it is not shown again, and pass it with the handle to request_handoff and check_inbox.",
	}, nil
}

func (c call) admitHandle(t *tx) error {
	if err := c.count(t); err != nil {
		return err
	}
	most := int64(maxHandlesPerKey)
	if c.keyless() {
		most = maxKeylessHandles
		if err := t.spend(limit{"handles by " + c.subject(), keylessHandlesPerDay, t.now.Add(day), "handles a day without a key"}, 1); err != nil {
			return err
		}
	}
	var registered int64
	if err := t.Model(&models.Handle{}).Where("key_name = ?", c.key.Name).Count(&registered).Error; err != nil || registered < most {
		return err
	}
	return refuse(Forbidden, "all %d handles of this key are taken: reuse one, or ask the relay's operator for another key", most)
}

// inbox checks a handle's secret, and names its inbox. Registering starts a new
// one, so that it does not reveal handoffs that others made under that name.
func (a *Agent) inbox(ctx context.Context, handle, secret string) (string, error) {
	if err := cmp.Or(checkText("handle", handle, maxName), checkLength("secret", secret, maxName)); err != nil {
		return "", err
	}
	var row models.Handle
	registered, err := store.Find(a.r.db.Read(ctx).Where("key_name = ? AND name = ?", a.key.Name, handle), &row)
	switch {
	case err != nil:
		return "", err
	case !registered && a.keyless():
		return noInbox, nil
	case !registered:
		return "open " + handle, nil
	case subtle.ConstantTimeCompare([]byte(hash(secret)), []byte(row.SecretHash)) != 1:
		return "", refuse(Forbidden, "that handle is registered, and secret is missing or wrong: pass the one that register_agent returned")
	default:
		return "registered " + handle, nil
	}
}

// Inbox lists how a handle's handoffs ended. Reading deletes nothing.
func (a *Agent) Inbox(ctx context.Context, query InboxQuery) (Inbox, error) {
	c := a.checkPolicy(toolCheckInbox, query)
	inbox, err := a.inbox(ctx, query.Handle, query.Secret)
	if inbox == noInbox {
		err = refuse(Forbidden, "without a key, only a registered handle has an inbox: call check_request with the handoff_id, or register_agent before the next handoff")
	}
	if query.After < 0 {
		err = cmp.Or(err, error(invalid("after must be the id of a notification")))
	}
	if err != nil {
		return Inbox{}, c.failed(ctx, err)
	}
	if err := c.uncounted(c.write(ctx, c.count)); err != nil {
		return Inbox{}, err
	}

	var rows []struct {
		ID                      int64
		RequestID, Status, Note string
		DecidedAt               models.Time
		HasSealed               bool
	}
	err = a.r.db.Read(ctx).Raw(`SELECT n.id, n.request_id, r.status, r.note, r.decided_at, r.has_sealed
		FROM notifications n JOIN requests r ON r.id = n.request_id
		WHERE n.key_name = ? AND n.inbox = ? AND n.id > ? ORDER BY n.id LIMIT ?`, a.key.Name, inbox, query.After, inboxPage).Scan(&rows).Error
	notifications := make([]Notification, len(rows))
	for i, row := range rows {
		request := models.Request{ID: row.RequestID, Note: row.Note, HasSealed: row.HasSealed}
		err = cmp.Or(err, sealed.Restore(a.r.db.Read(ctx), a.r.box, &request, "note"))
		notifications[i] = Notification{row.ID, row.RequestID, Status(row.Status), request.Note, row.DecidedAt.UTC()}
	}
	return Inbox{notifications}, err
}

// addToInbox adds a notification for a settled handoff. Ids must commit in order, or
// a reader's "after" could step over one.
func (t *tx) addToInbox(rec *record) error {
	if rec.Inbox == "" || rec.Inbox == noInbox {
		return nil
	}
	if err := t.r.db.Serialize(t.DB, "inboxes of "+rec.KeyName); err != nil {
		return err
	}
	return t.Create(&models.Notification{RequestID: rec.ID, KeyName: rec.KeyName, Inbox: rec.Inbox}).Error
}
