package relay

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/secrets"
)

// draft checks an Ask, and names the first argument that is wrong.
func (a *Agent) draft(ask api.Ask) (*draft, error) {
	if err := ask.CheckLengths(); err != nil {
		return nil, err
	}
	if !slices.Contains(api.Kinds(), ask.Kind) {
		return nil, api.ErrUnknownKind()
	}
	// Only on an approval is an empty action more than a placeholder.
	if !ask.Kind.TakesApproval() && api.IsEmptyObject(ask.Action) {
		ask.Action = nil
	}
	d := &draft{route: a.key.Route, replaces: ask.Replaces, needsWaiter: ask.WithdrawIfGone, Request: models.Request{
		ID:             models.NewRequestID(a.r.cfg.Now()),
		KeyName:        a.key.Name,
		Kind:           string(ask.Kind),
		Task:           ask.Task,
		IdempotencyKey: ask.IdempotencyKey,
		AnotherTry:     ask.Replaces != "",
	}}
	for _, check := range []func(*draft, api.Ask) error{checkDiscuss, checkWords, checkTTL, checkObjects, a.checkEditable, checkOptions, checkForm, checkScreenshot, a.checkSite, a.checkURLs, a.checkNotify, a.checkRequester, fingerprint} {
		if err := check(d, ask); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func checkWords(d *draft, ask api.Ask) error {
	if strings.TrimSpace(ask.Task) == "" {
		return api.Invalid("task is required: say what the person should do")
	}
	if err := cmp.Or(api.CheckText("task", ask.Task, api.MaxText), api.CheckText("idempotency_key", ask.IdempotencyKey, api.MaxName)); err != nil {
		return err
	}
	if (ask.Kind.Rules().ReturnsText || d.Discuss) && secrets.AsksForPassword(cmp.Or(ask.Question, ask.Task)) {
		return api.ErrAsksForPassword("task")
	}
	return nil
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func checkTTL(d *draft, ask api.Ask) error {
	d.ttl = ask.Kind.Rules().DefaultTTL.Seconds()
	if ask.TTLSeconds != nil {
		d.ttl = *ask.TTLSeconds
	}
	if d.ttl < 1 || d.ttl > api.MaxTTL.Seconds() || d.ttl != math.Trunc(d.ttl) {
		return api.Invalid("ttl_seconds must be a whole number from 1 to %.0f, which is 7 days", api.MaxTTL.Seconds())
	}
	return nil
}

func checkObjects(d *draft, ask api.Ask) (err error) {
	if d.Metadata, err = api.CompactObject("metadata", ask.Metadata, api.MaxMetadata); err != nil {
		return err
	}
	if d.Context, err = api.CompactObject("context", ask.Context, api.MaxContext); err != nil {
		return err
	}
	if d.Action, err = api.CompactObject("action", ask.Action, api.MaxAction); err != nil || d.Action == "" {
		return err
	}
	if !ask.Kind.TakesApproval() {
		return api.Invalid("action is only for kind approval: put the details in context")
	}
	if d.ActionSHA256, err = receipt.HashAction([]byte(d.Action)); err != nil {
		return api.Invalid("action %v", err)
	}
	return nil
}

func checkOptions(d *draft, ask api.Ask) error {
	switch n := len(ask.Options); {
	case ask.Options == nil, n == 0 && !ask.Kind.TakesOptions():
		return nil
	case !ask.Kind.TakesOptions():
		return api.Invalid("options is only for kind question")
	case n < 2:
		return api.ErrOptionCount(n)
	}
	d.Options = ask.Options
	return api.CheckOptionTexts("options", ask.Options, api.MaxOption)
}

func checkScreenshot(d *draft, ask api.Ask) (err error) {
	if ask.Screenshot == "" {
		return nil
	}
	if d.screenshot, err = base64.StdEncoding.DecodeString(api.WithoutDataPrefix(ask.Screenshot)); err != nil {
		return api.Invalid("screenshot is not base64: send the image's bytes in standard base64")
	}
	if len(d.screenshot) > api.MaxScreenshot {
		return api.ErrScreenshotLength(len(d.screenshot))
	}
	if format := http.DetectContentType(d.screenshot); format != "image/png" && format != "image/jpeg" {
		return api.Invalid("screenshot is not a PNG or JPEG: convert it to one")
	}
	d.HasScreenshot = true
	return nil
}

// checkURLs seals the URLs that may carry a token.
func (a *Agent) checkURLs(d *draft, ask api.Ask) error {
	if ask.LiveViewURL != "" {
		live, err := parseURL("live_view_url", ask.LiveViewURL)
		if err != nil {
			return err
		}
		d.LiveViewURL = a.r.box.Seal(live.String(), d.ID)
	}
	if ask.CallbackURL != "" {
		callback, err := a.r.parseOutbound("callback_url", ask.CallbackURL)
		if err != nil {
			return err
		}
		d.CallbackURL = a.r.box.Seal(callback.String(), d.ID)
	}
	return nil
}

// fingerprint sums up the arguments, so that a replay can be told from a reuse
// of the idempotency key. The order of an object's keys makes no difference.
func fingerprint(d *draft, ask api.Ask) (err error) {
	if ask.IdempotencyKey == "" {
		return nil
	}
	ask.WaitSeconds, ask.TTLSeconds = 0, &d.ttl
	if ask.WithdrawIfGone { // a waiter that comes back asks for the time that it has left
		ask.TTLSeconds = nil
	}
	if d.Fingerprint, err = hashArguments(ask); err != nil || ask.Context != nil {
		return err
	}
	ask.Context = json.RawMessage("{}")
	d.formerFingerprint, err = hashArguments(ask)
	return err
}

func hashArguments(ask api.Ask) (string, error) {
	arguments, err := json.Marshal(ask)
	if err != nil {
		return "", err
	}
	return api.HashJSON(arguments)
}
