package relay

import (
	"cmp"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/handoff/handoff/relay/internal/address"
)

const maxOptions = 10

// sized is implemented by tool arguments whose lengths can be checked in linear
// time, without copying. The check runs before parsing, decoding and the policy's
// rules.
type sized interface{ checkLengths() error }

func (ask Ask) checkLengths() error {
	if len(ask.Options) > maxOptions {
		return errOptionCount(len(ask.Options))
	}
	for _, option := range ask.Options {
		if err := checkLength("one of options", option, maxOption); err != nil {
			return err
		}
	}
	return cmp.Or(
		checkLength("kind", string(ask.Kind), maxName),
		checkLength("task", ask.Task, MaxText),
		checkLength("url", ask.URL, address.MaxURL),
		checkLength("site", ask.Site, address.MaxHost),
		checkObjectLength("context", ask.Context, maxContext),
		checkObjectLength("action", ask.Action, maxAction),
		checkObjectLength("metadata", ask.Metadata, maxMetadata),
		checkEditablePaths(ask.Editable),
		checkFieldLengths(ask.Fields),
		checkScreenshotLength(ask.Screenshot),
		checkLength("live_view_url", ask.LiveViewURL, address.MaxURL),
		checkLength("idempotency_key", ask.IdempotencyKey, maxName),
		checkLength("replaces", ask.Replaces, maxName),
		checkLength("requested_by", ask.RequestedBy, maxName),
		checkLength("callback_url", ask.CallbackURL, address.MaxURL),
		checkLength(notifyWebhook, ask.NotifyWebhook, address.MaxURL),
		checkLength(notifyEmail, ask.NotifyEmail, address.MaxMailbox),
	)
}

func (h Handoff) checkLengths() error {
	return cmp.Or(h.ask().checkLengths(), InboxQuery{Handle: h.Handle, Secret: h.Secret}.checkLengths())
}

func (query InboxQuery) checkLengths() error {
	return cmp.Or(checkLength("handle", query.Handle, maxName), checkLength("secret", query.Secret, maxName))
}

func (register Register) checkLengths() error { return checkLength("handle", register.Handle, maxName) }

func (check Check) checkLengths() error {
	return Cancel{RequestID: check.RequestID, HandoffID: check.HandoffID}.checkLengths()
}

func (cancel Cancel) checkLengths() error {
	return cmp.Or(checkLength("request_id", cancel.RequestID, maxName), checkLength("handoff_id", cancel.HandoffID, maxName))
}

// checkObjectLength refuses JSON that cannot fit in most bytes once it is compact.
// Compacting drops white space, and turns an escape of six bytes into one at best.
func checkObjectLength(name string, raw []byte, most int) error {
	n := 0
	for _, b := range raw {
		if b > ' ' {
			n++
		}
	}
	if n > 6*most {
		return errObjectLength(name, len(raw), most)
	}
	return nil
}

func errObjectLength(name string, n, most int) error {
	return invalid("%s has %d bytes: shorten it to %d KiB", name, n, most>>10)
}

// checkScreenshotLength leaves the last bytes, which padding decides, to the decoder.
func checkScreenshotLength(screenshot string) error {
	encoded := withoutDataPrefix(screenshot)
	n := len(encoded) - strings.Count(encoded, "\n") - strings.Count(encoded, "\r")
	if n > base64.StdEncoding.EncodedLen(maxScreenshot) {
		return errScreenshotLength(base64.StdEncoding.DecodedLen(n))
	}
	return nil
}

func errScreenshotLength(n int) error {
	return invalid("screenshot has %d bytes: scale it down to 2 MiB, or use JPEG", n)
}

func errOptionCount(n int) error {
	return invalid("options has %d entries: give 2 to %d, or leave it out for a free answer", n, maxOptions)
}

// checkText also refuses what one of the databases could not store.
func checkText(name, text string, most int) error {
	if err := checkLength(name, text, most); err != nil {
		return err
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return invalid("%s holds a NUL or is not UTF-8: send plain text", name)
	}
	return nil
}

func checkLength(name, text string, most int) error {
	if n := utf8.RuneCountInString(text); n > most {
		return invalid("%s has %d characters: shorten it to %d", name, n, most)
	}
	return nil
}
