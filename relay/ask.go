package relay

import (
	"context"
	"encoding/json"

	"github.com/handoff/handoff/models"
)

// An Ask is the arguments of request_human.
type Ask struct {
	Kind           Kind            `json:"kind" jsonschema:"approval: yes or no before you act. 2fa_code: a one-time code. captcha, sign_in, manual: the person does the step and says when it is done. question: one of your options, or free text."`
	Task           string          `json:"task" jsonschema:"What the person should do and why, for reading on a phone. Up to 4,000 characters. Never ask for a password."`
	URL            string          `json:"url,omitempty" jsonschema:"The blocked page, http or https."`
	Site           string          `json:"site,omitempty" jsonschema:"The site's host name. Defaults to the host of url without www., and may not contradict it."`
	Context        json.RawMessage `json:"context,omitempty" jsonschema:"Facts that help the person decide. Any object up to 16 KiB."`
	Action         json.RawMessage `json:"action,omitempty" jsonschema:"For an approval: the exact operation, shown whole and bound into the receipt. Any object up to 64 KiB."`
	Options        []string        `json:"options,omitempty" jsonschema:"For a question: 2 to 10 distinct answers to choose from."`
	Screenshot     string          `json:"screenshot,omitempty" jsonschema:"A PNG or JPEG of up to 2 MiB, in base64."`
	LiveViewURL    string          `json:"live_view_url,omitempty" jsonschema:"A link into your own browser. Only the people who may answer get it."`
	TTLSeconds     *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long the person has, 1 to 604,800. Default 600 for 2fa_code, else 3,600."`
	WaitSeconds    float64         `json:"wait_seconds,omitempty" jsonschema:"Wait this long while the status is pending. Default 0; more than 45 counts as 45."`
	IdempotencyKey string          `json:"idempotency_key,omitempty" jsonschema:"Makes a retry safe: the same key and arguments return the same request. Up to 255 characters."`
	Replaces       string          `json:"replaces,omitempty" jsonschema:"An earlier request_id, such as one whose code was rejected. It is cancelled if open, and the new prompt says that it is another try."`
	CallbackURL    string          `json:"callback_url,omitempty" jsonschema:"Gets a signed POST for each status after pending."`
	NotifyWebhook  string          `json:"notify_webhook,omitempty" jsonschema:"A chat webhook that also gets a one-tap link, if the key allows it."`
	NotifyEmail    string          `json:"notify_email,omitempty" jsonschema:"An address that also gets a one-tap link, if the key allows it."`

	// question is Task without the options that it lists, where the relay wrote it.
	question string
}

// A draft is a checked request that is not stored yet.
type draft struct {
	models.Request
	ttl        float64 // seconds
	route      string
	screenshot []byte
	notify     []destination
	replaces   string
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
		err = waitErr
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
