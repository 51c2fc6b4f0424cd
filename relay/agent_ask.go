package relay

import (
	"cmp"
	"context"
	"encoding/json"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/text/words"
)

// An Ask is the arguments of request_human.
type Ask struct {
	Kind           Kind            `json:"kind" jsonschema:"approval: yes or no before you act. 2fa_code: a one-time code. captcha, sign_in, manual: the person does the step and says when it is done. question: one of your options, a form, or free text."`
	Task           string          `json:"task" jsonschema:"What the person should do and why, for reading on a phone. Up to 4,000 characters. Never ask for a password."`
	URL            string          `json:"url,omitempty" jsonschema:"The blocked page, http or https."`
	Site           string          `json:"site,omitempty" jsonschema:"The site's host name. Defaults to the host of url without www., and may not contradict it."`
	Context        json.RawMessage `json:"context,omitempty" jsonschema:"Facts that help the person decide. Any object up to 16 KiB."`
	Action         json.RawMessage `json:"action,omitempty" jsonschema:"For an approval: the exact operation, shown whole and bound into the receipt. Any object up to 64 KiB."`
	Editable       []string        `json:"editable,omitempty" jsonschema:"For an approval: up to 5 dotted paths into action, such as items.0.price, whose strings or numbers the person may change."`
	Options        []string        `json:"options,omitempty" jsonschema:"For a question: 2 to 10 distinct answers to choose from."`
	Discuss        bool            `json:"discuss,omitempty" jsonschema:"Set it if you will read comments and reply with notify_human. Ignored for 2fa_code, and not for sign_in."`
	AllowOther     bool            `json:"allow_other,omitempty" jsonschema:"For a question with options: the person may answer in their own words instead."`
	Fields         []Field         `json:"fields,omitempty" jsonschema:"For a question, in place of options: a form of 1 to 5 fields. The result has answers."`
	Screenshot     string          `json:"screenshot,omitempty" jsonschema:"A PNG or JPEG of up to 2 MiB, in base64."`
	LiveViewURL    string          `json:"live_view_url,omitempty" jsonschema:"A link into your own browser. Only the people who may answer get it."`
	TTLSeconds     *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long the person has, 1 to 604,800. Default 600 for 2fa_code, else 3,600."`
	WaitSeconds    float64         `json:"wait_seconds,omitempty" jsonschema:"Wait this long while the status is pending. Default 0; more than 45 counts as 45."`
	IdempotencyKey string          `json:"idempotency_key,omitempty" jsonschema:"Makes a retry safe: the same key and arguments return the same request. Up to 255 characters."`
	WithdrawIfGone bool            `json:"withdraw_if_gone,omitempty" jsonschema:"For a program that waits without a break, and not for a model. The request is cancelled once no call has checked on it for 60 s. The same call with its idempotency_key then asks again."`
	Replaces       string          `json:"replaces,omitempty" jsonschema:"An earlier request_id, such as one whose code was rejected. It is cancelled if open, and the new prompt says that it is another try."`
	CallbackURL    string          `json:"callback_url,omitempty" jsonschema:"Gets a signed POST for each status after pending."`
	Metadata       json.RawMessage `json:"metadata,omitempty" jsonschema:"Your own data, such as a job's id. It is never shown to people, and comes back in every result and callback. Any object up to 4 KiB."`
	RequestedBy    string          `json:"requested_by,omitempty" jsonschema:"Who asked you for this: a name, chat id or email. They may deny it, but not approve it."`
	NotifyWebhook  string          `json:"notify_webhook,omitempty" jsonschema:"A chat webhook that also gets a one-tap link, if the key allows it."`
	NotifyEmail    string          `json:"notify_email,omitempty" jsonschema:"An address that also gets a one-tap link, if the key allows it."`

	// question is Task without the options that it lists, where the relay wrote it.
	question string
	// multiSelect lets the person choose several of Options.
	multiSelect bool
}

// A draft is a checked request that is not stored yet.
type draft struct {
	models.Request
	ttl        float64 // seconds
	route      string
	screenshot []byte
	notify     []destination
	replaces   string
	masks      sealed.Masks // made before the transaction, as a large input takes a while
	// needsWaiter has the request withdrawn when its waiter stops calling.
	needsWaiter bool
	// formerFingerprint is what v0.1.0 stored for this call if its context was {},
	// which reaches the relay as left out.
	formerFingerprint string
}

// Ask stores a request, has its prompts sent, and waits for as long as ask says.
// It returns only after the commit.
func (a *Agent) Ask(ctx context.Context, ask Ask) (Result, error) {
	c := a.checkPolicy(toolRequestHuman, ask)
	wait, waitErr := parseWait(ask.WaitSeconds)
	d, err := a.draft(ask)
	if err == nil {
		err = cmp.Or(waitErr, c.routeDraft(d))
	}
	if err != nil {
		return Result{}, c.failed(ctx, err)
	}
	if a.watchOnly() {
		return c.watch(ctx, d)
	}
	rec, err := c.create(ctx, d, c.obeyPolicy)
	if err != nil {
		return Result{}, err
	}
	return a.waitForResult(ctx, rec, wait)
}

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
