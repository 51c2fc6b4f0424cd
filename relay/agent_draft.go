package relay

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/secrets"
)

const (
	maxContext    = 16 << 10
	maxAction     = 64 << 10
	maxMetadata   = 4 << 10
	maxScreenshot = 2 << 20
	maxOption     = 500
	maxName       = 255 // an idempotency key, an id, a handle, its secret or a tool's name
	maxTTL        = 7 * day
)

// draft checks an Ask, and names the first argument that is wrong.
func (a *Agent) draft(ask Ask) (*draft, error) {
	if err := ask.checkLengths(); err != nil {
		return nil, err
	}
	if !slices.Contains(Kinds(), ask.Kind) {
		return nil, errUnknownKind()
	}
	// Only on an approval is an empty action more than a placeholder.
	if !ask.Kind.takesApproval() && isEmptyObject(ask.Action) {
		ask.Action = nil
	}
	d := &draft{route: a.key.Route, replaces: ask.Replaces, needsWaiter: ask.WithdrawIfGone, Request: models.Request{
		ID:             newRequestID(a.r.cfg.Now()),
		KeyName:        a.key.Name,
		Kind:           string(ask.Kind),
		Task:           ask.Task,
		IdempotencyKey: ask.IdempotencyKey,
		AnotherTry:     ask.Replaces != "",
	}}
	for _, check := range []func(*draft, Ask) error{checkDiscuss, checkWords, checkTTL, checkObjects, a.checkEditable, checkOptions, checkForm, checkScreenshot, a.checkSite, a.checkURLs, a.checkNotify, a.checkRequester, fingerprint} {
		if err := check(d, ask); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func errUnknownKind() error {
	var names []string
	for _, kind := range Kinds() {
		names = append(names, string(kind))
	}
	last := len(names) - 1
	return invalid("kind must be one of %s or %s", strings.Join(names[:last], ", "), names[last])
}

func checkWords(d *draft, ask Ask) error {
	if strings.TrimSpace(ask.Task) == "" {
		return invalid("task is required: say what the person should do")
	}
	if err := cmp.Or(checkText("task", ask.Task, MaxText), checkText("idempotency_key", ask.IdempotencyKey, maxName)); err != nil {
		return err
	}
	if (ask.Kind.rules().returnsText || d.Discuss) && secrets.AsksForPassword(cmp.Or(ask.question, ask.Task)) {
		return errAsksForPassword("task")
	}
	return nil
}

func errAsksForPassword(name string) error {
	return invalid("%s asks for a password, which handoff never carries: use kind sign_in, so that the person signs in themselves", name)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

func checkTTL(d *draft, ask Ask) error {
	d.ttl = ask.Kind.rules().defaultTTL.Seconds()
	if ask.TTLSeconds != nil {
		d.ttl = *ask.TTLSeconds
	}
	if d.ttl < 1 || d.ttl > maxTTL.Seconds() || d.ttl != math.Trunc(d.ttl) {
		return invalid("ttl_seconds must be a whole number from 1 to %.0f, which is 7 days", maxTTL.Seconds())
	}
	return nil
}

func checkObjects(d *draft, ask Ask) (err error) {
	if d.Metadata, err = compactObject("metadata", ask.Metadata, maxMetadata); err != nil {
		return err
	}
	if d.Context, err = compactObject("context", ask.Context, maxContext); err != nil {
		return err
	}
	if d.Action, err = compactObject("action", ask.Action, maxAction); err != nil || d.Action == "" {
		return err
	}
	if !ask.Kind.takesApproval() {
		return invalid("action is only for kind approval: put the details in context")
	}
	if d.ActionSHA256, err = receipt.HashAction([]byte(d.Action)); err != nil {
		return invalid("action %v", err)
	}
	return nil
}

// compactObject returns a JSON object without its white space, or "" if none
// was given.
func compactObject(name string, raw json.RawMessage, most int) (string, error) {
	value := jsontext.Value(bytes.Clone(raw))
	if len(value) == 0 || value.Kind() == 'n' {
		return "", nil
	}
	if value.Kind() != '{' {
		return "", invalid(`%s must be a JSON object, such as {"name": "value"}`, name)
	}
	switch err := value.Format(); {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return "", invalid("%s has the same key twice in one object: keep one", name)
	case err != nil:
		return "", invalid("%s is not valid JSON in UTF-8: %v", name, err)
	case len(value) > most:
		return "", errObjectLength(name, len(value), most)
	}
	return string(value), nil
}

func isEmptyObject(raw json.RawMessage) bool {
	inside, ok := bytes.CutPrefix(bytes.TrimSpace(raw), []byte("{"))
	return ok && string(bytes.TrimSpace(inside)) == "}"
}

func checkOptions(d *draft, ask Ask) error {
	switch n := len(ask.Options); {
	case ask.Options == nil, n == 0 && !ask.Kind.takesOptions():
		return nil
	case !ask.Kind.takesOptions():
		return invalid("options is only for kind question")
	case n < 2:
		return errOptionCount(n)
	}
	d.Options = ask.Options
	return checkOptionTexts("options", ask.Options, maxOption)
}

func checkOptionTexts(name string, options []string, most int) error {
	for i, option := range options {
		if err := checkText("one of "+name, option, most); err != nil {
			return err
		}
		if strings.TrimSpace(option) == "" {
			return invalid("%s has a blank entry: give each one words", name)
		}
		if slices.Contains(options[:i], option) {
			return invalid("%s has the same entry twice: make each distinct", name)
		}
	}
	return nil
}

func checkScreenshot(d *draft, ask Ask) (err error) {
	if ask.Screenshot == "" {
		return nil
	}
	if d.screenshot, err = base64.StdEncoding.DecodeString(withoutDataPrefix(ask.Screenshot)); err != nil {
		return invalid("screenshot is not base64: send the image's bytes in standard base64")
	}
	if len(d.screenshot) > maxScreenshot {
		return errScreenshotLength(len(d.screenshot))
	}
	if format := http.DetectContentType(d.screenshot); format != "image/png" && format != "image/jpeg" {
		return invalid("screenshot is not a PNG or JPEG: convert it to one")
	}
	d.HasScreenshot = true
	return nil
}

// withoutDataPrefix takes the base64 out of a data URL, as browsers export images.
func withoutDataPrefix(screenshot string) string {
	if strings.HasPrefix(screenshot, "data:") {
		_, screenshot, _ = strings.Cut(screenshot, ",")
	}
	return screenshot
}

// checkURLs seals the URLs that may carry a token.
func (a *Agent) checkURLs(d *draft, ask Ask) error {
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
func fingerprint(d *draft, ask Ask) (err error) {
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

func hashArguments(ask Ask) (string, error) {
	arguments, err := json.Marshal(ask)
	if err != nil {
		return "", err
	}
	return hashJSON(arguments)
}

// hashJSON hashes a value whatever its layout, keeping every digit of its numbers.
func hashJSON(raw []byte) (string, error) {
	value := jsontext.Value(bytes.Clone(raw))
	err := value.Format(jsontext.ReorderRawObjects(true))
	return hash(string(value)), err
}
