package api

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/internal/address"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/text/secrets"
)

// CheckLengths refuses an argument that is too long, in linear time and without copying.
func (ask Ask) CheckLengths() error {
	if len(ask.Options) > MaxOptions {
		return errOptionCount(len(ask.Options))
	}
	for _, option := range ask.Options {
		if err := CheckLength("one of options", option, maxOption); err != nil {
			return err
		}
	}
	return cmp.Or(
		CheckLength("kind", string(ask.Kind), MaxName),
		CheckLength("task", ask.Task, MaxText),
		CheckLength("url", ask.URL, address.MaxURL),
		CheckLength("site", ask.Site, address.MaxHost),
		CheckObjectLength("context", ask.Context, MaxContext),
		CheckObjectLength("action", ask.Action, MaxAction),
		CheckObjectLength("metadata", ask.Metadata, MaxMetadata),
		checkEditablePaths(ask.Editable),
		checkFieldLengths(ask.Fields),
		checkScreenshotLength(ask.Screenshot),
		CheckLength("live_view_url", ask.LiveViewURL, address.MaxURL),
		CheckLength("idempotency_key", ask.IdempotencyKey, MaxName),
		CheckLength("replaces", ask.Replaces, MaxName),
		CheckLength("requested_by", ask.RequestedBy, MaxName),
		CheckLength("callback_url", ask.CallbackURL, address.MaxURL),
		CheckLength(NotifyWebhook, ask.NotifyWebhook, address.MaxURL),
		CheckLength(NotifyEmail, ask.NotifyEmail, address.MaxMailbox),
	)
}

func checkEditablePaths(paths []string) error {
	if err := edit.CheckPaths(paths); err != nil {
		return Invalid("editable %v", err)
	}
	return nil
}

// CheckTask checks the kind and the task, and that neither has a person type a password.
func (ask Ask) CheckTask() error {
	switch {
	case !slices.Contains(Kinds(), ask.Kind):
		return errUnknownKind()
	case ask.Discuss && ask.Kind.Rules().comments == commentsRefused:
		return Invalid("discuss is not for kind %s, where a person might type a password: leave it out", ask.Kind)
	case strings.TrimSpace(ask.Task) == "":
		return Invalid("task is required: say what the person should do")
	}
	if err := cmp.Or(CheckText("task", ask.Task, MaxText), CheckText("idempotency_key", ask.IdempotencyKey, MaxName)); err != nil {
		return err
	}
	if (ask.Kind.Rules().returnsText || ask.TakesComments()) && secrets.AsksForPassword(cmp.Or(ask.Question, ask.Task)) {
		return errAsksForPassword("task")
	}
	return nil
}

// TakesComments reports whether Discuss is set, and counts for this kind.
func (ask Ask) TakesComments() bool {
	return ask.Discuss && ask.Kind.Rules().comments == commentsAllowed
}

func errAsksForPassword(name string) error {
	return Invalid("%s asks for a password, which handoff never carries: use kind sign_in, so that the person signs in themselves", name)
}

// CheckQuestion checks the options and the form, which only a question may have.
func (ask Ask) CheckQuestion() error {
	isQuestion := ask.Kind.Rules().Answer == ActionAnswer
	switch n := len(ask.Options); {
	case n > 0 && !isQuestion:
		return Invalid("options is only for kind question")
	case n < 2 && isQuestion && ask.Options != nil:
		return errOptionCount(n)
	}
	if err := CheckOptions(ask.Options); err != nil {
		return err
	}
	switch {
	case ask.AllowOther && len(ask.Options) == 0:
		return Invalid("allow_other is only for kind question with options: give options, or leave it out")
	case len(ask.Fields) > 0 && !isQuestion:
		return Invalid("fields is only for kind question")
	case len(ask.Fields) > 0 && len(ask.Options) > 0:
		return Invalid("fields and options cannot be combined: make the options a field of type choice")
	}
	for i, field := range ask.Fields {
		if err := field.check(fieldPath(i)); err != nil {
			return err
		}
		if slices.ContainsFunc(ask.Fields[:i], func(earlier Field) bool { return earlier.Name == field.Name }) {
			return Invalid("%s.name is that of an earlier field: make each distinct", fieldPath(i))
		}
	}
	return nil
}

// CheckOptions checks that a question's options are distinct, not blank and not too long.
func CheckOptions(options []string) error { return checkOptionTexts("options", options, maxOption) }

func errOptionCount(n int) error {
	return Invalid("options has %d entries: give 2 to %d, or leave it out for a free answer", n, MaxOptions)
}

// DecodeScreenshot returns the PNG or JPEG, or nil if there is none.
func (ask Ask) DecodeScreenshot() ([]byte, error) {
	if ask.Screenshot == "" {
		return nil, nil
	}
	image, err := base64.StdEncoding.DecodeString(withoutDataPrefix(ask.Screenshot))
	if err != nil {
		return nil, Invalid("screenshot is not base64: send the image's bytes in standard base64")
	}
	if len(image) > MaxScreenshot {
		return nil, errScreenshotLength(len(image))
	}
	if format := http.DetectContentType(image); format != "image/png" && format != "image/jpeg" {
		return nil, Invalid("screenshot is not a PNG or JPEG: convert it to one")
	}
	return image, nil
}

// checkScreenshotLength leaves the last bytes, which padding decides, to the decoder.
func checkScreenshotLength(screenshot string) error {
	encoded := withoutDataPrefix(screenshot)
	n := len(encoded) - strings.Count(encoded, "\n") - strings.Count(encoded, "\r")
	if n > base64.StdEncoding.EncodedLen(MaxScreenshot) {
		return errScreenshotLength(base64.StdEncoding.DecodedLen(n))
	}
	return nil
}

func errScreenshotLength(n int) error {
	return Invalid("screenshot has %d bytes: scale it down to 2 MiB, or use JPEG", n)
}

// withoutDataPrefix takes the base64 out of a data URL, as browsers export images.
func withoutDataPrefix(screenshot string) string {
	if strings.HasPrefix(screenshot, "data:") {
		_, screenshot, _ = strings.Cut(screenshot, ",")
	}
	return screenshot
}
