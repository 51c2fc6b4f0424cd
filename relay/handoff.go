package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/handoff/handoff/relay/internal/words"
)

const (
	defaultHandoffTTL = 48 * time.Hour
	handoffsPerMinute = 5
	// strangersHandoffsPerDay caps all keyless and free callers together, which
	// bounds what they can make the relay store.
	strangersHandoffsPerDay = 1000
)

// A Handoff is the arguments of request_handoff.
type Handoff struct {
	Task        string          `json:"task" jsonschema:"What the person should do and why. Up to 4,000 characters."`
	URL         string          `json:"url,omitempty" jsonschema:"Where to do it, http or https."`
	Handle      string          `json:"handle,omitempty" jsonschema:"Your name for check_inbox."`
	Secret      string          `json:"secret,omitempty" jsonschema:"The handle's secret, if it is registered."`
	Context     json.RawMessage `json:"context,omitempty" jsonschema:"Facts that help the person. Any object up to 16 KiB."`
	TTLSeconds  *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long the person has, 1 to 604,800. Default 172,800, which is 48 hours."`
	CallbackURL string          `json:"callback_url,omitempty" jsonschema:"Gets a signed POST when the handoff is settled."`
}

func (h Handoff) ask() Ask {
	return Ask{
		Kind:        KindManual,
		Task:        h.Task,
		URL:         h.URL,
		Context:     h.Context,
		TTLSeconds:  cmp.Or(h.TTLSeconds, new(defaultHandoffTTL.Seconds())),
		CallbackURL: h.CallbackURL,
	}
}

// Handoff asks for a long manual step. Its outcome goes to the handle's inbox.
func (a *Agent) Handoff(ctx context.Context, h Handoff) (Result, error) {
	c := a.checkPolicy(toolRequestHandoff, h)
	d, err := a.draft(h.ask())
	if err == nil {
		d.Inbox, err = a.inbox(ctx, h.Handle, h.Secret)
	}
	if err != nil {
		return Result{}, c.failed(ctx, err)
	}
	if a.watchOnly() {
		if d.route = a.r.cfg.Anonymous.Route; d.route == "" {
			return c.watch(ctx, d)
		}
	}
	var callbackSecret string
	if a.keyless() && h.CallbackURL != "" {
		callbackSecret = newSigningSecret()
		d.CallbackSecret = a.r.box.Seal(callbackSecret, d.ID)
	}

	rec, err := c.create(ctx, d, c.checkHandoffLimits)
	if err != nil {
		return Result{}, err
	}
	result := rec.result(a.r.now())
	result.CallbackSecret = callbackSecret
	if !rec.Unreachable {
		collect := "check_inbox or check_request"
		if d.Inbox == noInbox {
			collect = "check_request"
		}
		result.Next = "A person has " + words.Duration(seconds(d.ttl)) + " to do this: keep the handoff_id, carry on with other work, and call " + collect + " later."
	}
	return result, nil
}

func (c call) checkHandoffLimits(t *tx) error {
	if err := c.obeyPolicy(t); err != nil {
		return err
	}
	err := t.spend(limit{"handoffs by " + c.subject(), handoffsPerMinute, t.now.Add(time.Minute), "handoffs a minute"}, 1)
	if err != nil || !c.watchOnly() {
		return err
	}
	return t.spend(limit{"strangers' handoffs", strangersHandoffsPerDay, nextMidnight(t.now), "handoffs a day from all callers without a pro key"}, 1)
}
