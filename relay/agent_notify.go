package relay

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/text/secrets"
)

const (
	toolNotifyHuman = "notify_human"
	// maxNotices is how many notices one request takes.
	maxNotices = 20
)

// A Notice is the arguments of notify_human.
type Notice struct {
	Text      string `json:"text" jsonschema:"What to tell the person, for reading on a phone. Up to 4,000 characters. Never ask for a password."`
	RequestID string `json:"request_id,omitempty" jsonschema:"Post it under this request's prompts, open or settled, at most 20 times. Without it, it goes to the key's route."`
}

// Notified is the result of notify_human.
type Notified struct {
	Deliveries []Delivery `json:"deliveries" jsonschema:"Where the notice goes. Empty if it goes to nobody."`
	Next       string     `json:"next" jsonschema:"What to do now."`
}

// Queued reports whether the notice is on its way to anybody.
func (n Notified) Queued() bool {
	return slices.ContainsFunc(n.Deliveries, func(d Delivery) bool { return d.State != stateFailed })
}

func (n Notice) checkLengths() error {
	return cmp.Or(checkLength("text", n.Text, MaxText), checkLength("request_id", n.RequestID, maxName))
}

func (n Notice) check() error {
	if err := cmp.Or(n.checkLengths(), checkText("text", n.Text, MaxText)); err != nil {
		return err
	}
	if strings.TrimSpace(n.Text) == "" {
		return invalid("text is required: say what the person should know")
	}
	if secrets.AsksForPassword(n.Text) {
		return invalid("text asks for a password, which handoff never carries: call request_human with kind sign_in, so that the person signs in themselves")
	}
	return nil
}

// Notify tells people something that needs no answer. It returns after the commit,
// and does not wait for the notice to be sent.
func (a *Agent) Notify(ctx context.Context, n Notice) (Notified, error) {
	c := a.checkPolicy(toolNotifyHuman, n)
	if err := n.check(); err != nil {
		return Notified{}, c.failed(ctx, err)
	}
	var result Notified
	in := &admission{Agent: a, limited: true, check: func(t *tx) (_ bool, err error) {
		result, err = c.notify(t, n)
		return false, err
	}}
	if _, err := in.run(ctx); err != nil {
		return Notified{}, c.failed(ctx, err)
	}
	return result, nil
}

func (c call) notify(t *tx, n Notice) (Notified, error) {
	if err := c.obeyPolicy(t); err != nil {
		return Notified{}, err
	}
	if c.watchOnly() {
		return Notified{Deliveries: []Delivery{}, Next: strings.Replace(c.watchOnlyAdvice(), "Nobody was asked", "Nobody was told", 1)}, nil
	}
	if err := c.spendRequestRate(t, 1); err != nil {
		return Notified{}, err
	}
	return c.queueNotice(t, n)
}

// queueNotice stores a notice that the key's policy and limits have admitted.
func (a *Agent) queueNotice(t *tx, n Notice) (Notified, error) {
	result := Notified{Next: "The notice is on its way. It is no request, and gives no consent: carry on."}
	var targets []models.Delivery
	event := keyEvent("notice.created", a.key.Name, actor{})
	if n.RequestID == "" {
		targets = t.routeTargets(a.key.Route)
	} else {
		rec, err := a.own(t.lockState(n.RequestID))
		if err == nil {
			err = t.countNotice(rec)
		}
		if err == nil {
			err = rec.loadPrompts(t.DB)
		}
		if err != nil {
			return result, err
		}
		targets, event = t.noticeTargets(rec), requestEvent(event.Event, rec, actor{})
		if rec.expectsAnswer() {
			result.Next = "The notice is on its way. " + rec.next(t.now)
		}
	}

	var err error
	if result.Deliveries, err = t.queueNotice(targets, a.key.Name, secrets.Text(n.Text)); err != nil {
		return result, err
	}
	if !result.Queued() {
		result.Next = "Nobody could be told: tell your user that the relay's operator must fix this key's route."
		return result, nil
	}
	return result, t.audit(event)
}

// countNotice counts a notice against a locked request's limit.
func (t *tx) countNotice(rec *record) error {
	if rec.Notices >= maxNotices {
		return refuse(Conflict, "this request has had its %d notices: leave request_id out, or make a new request", maxNotices)
	}
	return t.ExecLater("UPDATE requests SET notices = notices + 1 WHERE id = ?", rec.ID)
}
