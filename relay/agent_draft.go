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
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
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
func fingerprint(d *draft, ask api.Ask) error {
	if ask.IdempotencyKey == "" {
		return nil
	}
	ask.WaitSeconds, ask.TTLSeconds = 0, &d.ttl
	if ask.WithdrawIfGone { // a waiter that comes back asks for the time that it has left
		ask.TTLSeconds = nil
	}
	arguments, err := json.Marshal(ask)
	if err == nil {
		d.Fingerprint, err = api.HashJSON(arguments)
	}
	return err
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
}

// checkForm checks the ways to answer a question that go beyond one tap or one text.
func checkForm(d *draft, ask api.Ask) error {
	switch {
	case ask.AllowOther && len(d.Options) == 0:
		return api.Invalid("allow_other is only for kind question with options: give options, or leave it out")
	case len(ask.Fields) == 0:
		d.AllowOther, d.MultiSelect = ask.AllowOther, ask.MultiSelect
		return nil
	case !ask.Kind.TakesOptions():
		return api.Invalid("fields is only for kind question")
	case len(d.Options) > 0:
		return api.Invalid("fields and options cannot be combined: make the options a field of type choice")
	}
	for i, field := range ask.Fields {
		if err := field.Check(api.FieldPath(i)); err != nil {
			return err
		}
		if slices.ContainsFunc(ask.Fields[:i], func(earlier api.Field) bool { return earlier.Name == field.Name }) {
			return api.Invalid("%s.name is that of an earlier field: make each distinct", api.FieldPath(i))
		}
	}
	encoded, err := json.Marshal(ask.Fields)
	d.Fields = string(encoded)
	return err
}

// checkRequester names the person that requested_by stands for, if there is one.
func (a *Agent) checkRequester(d *draft, ask api.Ask) error {
	if d.RequestedBy = strings.TrimSpace(ask.RequestedBy); d.RequestedBy == "" {
		return nil
	}
	d.Requester = a.r.team().WhoGoesBy(d.RequestedBy)
	return api.CheckText("requested_by", ask.RequestedBy, api.MaxName)
}

func checkDiscuss(d *draft, ask api.Ask) error {
	rule := ask.Kind.Rules().Comments
	if ask.Discuss && rule == api.CommentsRefused {
		return api.Invalid("discuss is not for kind %s, where a person might type a password: leave it out", ask.Kind)
	}
	d.Discuss = ask.Discuss && rule == api.CommentsAllowed
	return nil
}

// checkEditable keeps the call's other arguments, as the policy's rules may read
// any of them when an edit is judged.
func (a *Agent) checkEditable(d *draft, ask api.Ask) error {
	switch {
	case len(ask.Editable) == 0:
		return nil
	case !ask.Kind.TakesApproval():
		return api.Invalid("editable is only for kind approval")
	case d.Action == "":
		return api.Invalid("editable needs an action: its paths lead into that")
	}
	for _, path := range ask.Editable {
		if _, err := edit.Editable([]byte(d.Action), path); err != nil {
			return api.Invalid("editable has %q, which in action %v", path, err)
		}
	}
	d.Editable = ask.Editable
	ask.Action, ask.Screenshot = nil, words.Shorten(ask.Screenshot, api.MaxName)
	arguments, err := json.Marshal(ask)
	d.Arguments = a.r.box.Seal(string(arguments), d.ID)
	return err
}
