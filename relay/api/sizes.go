package api

import (
	"cmp"
	"encoding/base64"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/handoff/handoff/relay/internal/edit"
)

// MaxText is the most characters that a task, a note or an answer may have.
const MaxText = 4000

// MaxEditable is the most characters that an [Editable] value may have.
const MaxEditable = edit.MaxText

// MaxLinks is the most links that a [ToolCall] may have.
const MaxLinks = 64

const MaxPaths = 1000

// MaxFactsSize bounds the paths and links of one call together, in bytes.
const MaxFactsSize = 256 << 10

const MaxOptions = 10

const (
	MaxContext    = 16 << 10
	MaxAction     = 64 << 10
	MaxMetadata   = 4 << 10
	MaxScreenshot = 2 << 20
	MaxOption     = 500
	MaxName       = 255 // an idempotency key, an id, a handle, its secret or a tool's name
	MaxTTL        = 7 * 24 * time.Hour
)

// These are the most that the forms of both Slack and Discord can show.
const (
	maxFields      = 5
	maxFieldLabel  = 45
	maxFieldOption = 75
)

const (
	MaxToolInput = 1 << 20 // for a call that a person is asked about
	MaxCallID    = 128
	MaxPath      = 4096
)

const (
	// MaxWait is below the minute after which most MCP clients give up on a call.
	MaxWait = 45 * time.Second
)

func (h Handoff) CheckLengths() error {
	return cmp.Or(h.AsAsk().CheckLengths(), InboxQuery{Handle: h.Handle, Secret: h.Secret}.CheckLengths())
}

func (query InboxQuery) CheckLengths() error {
	return cmp.Or(CheckLength("handle", query.Handle, MaxName), CheckLength("secret", query.Secret, MaxName))
}

func (register Register) CheckLengths() error { return CheckLength("handle", register.Handle, MaxName) }

func (check Check) CheckLengths() error {
	return Cancel{RequestID: check.RequestID, HandoffID: check.HandoffID}.CheckLengths()
}

func (cancel Cancel) CheckLengths() error {
	return cmp.Or(CheckLength("request_id", cancel.RequestID, MaxName), CheckLength("handoff_id", cancel.HandoffID, MaxName))
}

// CheckObjectLength refuses JSON that cannot fit in most bytes once it is compact.
// Compacting drops white space, and turns an escape of six bytes into one at best.
func CheckObjectLength(name string, raw []byte, most int) error {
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
	return Invalid("%s has %d bytes: shorten it to %d KiB", name, n, most>>10)
}

// checkScreenshotLength leaves the last bytes, which padding decides, to the decoder.
func checkScreenshotLength(screenshot string) error {
	encoded := WithoutDataPrefix(screenshot)
	n := len(encoded) - strings.Count(encoded, "\n") - strings.Count(encoded, "\r")
	if n > base64.StdEncoding.EncodedLen(MaxScreenshot) {
		return ErrScreenshotLength(base64.StdEncoding.DecodedLen(n))
	}
	return nil
}

func ErrScreenshotLength(n int) error {
	return Invalid("screenshot has %d bytes: scale it down to 2 MiB, or use JPEG", n)
}

func ErrOptionCount(n int) error {
	return Invalid("options has %d entries: give 2 to %d, or leave it out for a free answer", n, MaxOptions)
}

// CheckText also refuses what one of the databases could not store.
func CheckText(name, text string, most int) error {
	if err := CheckLength(name, text, most); err != nil {
		return err
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return Invalid("%s holds a NUL or is not UTF-8: send plain text", name)
	}
	return nil
}

func CheckLength(name, text string, most int) error {
	if n := utf8.RuneCountInString(text); n > most {
		return Invalid("%s has %d characters: shorten it to %d", name, n, most)
	}
	return nil
}

func checkEditablePaths(paths []string) error {
	if err := edit.CheckPaths(paths); err != nil {
		return Invalid("editable %v", err)
	}
	return nil
}

func (query ListQuery) CheckLengths() error { return CheckLength("cursor", query.Cursor, MaxName) }

func (n Notice) CheckLengths() error {
	return cmp.Or(CheckLength("text", n.Text, MaxText), CheckLength("request_id", n.RequestID, MaxName))
}

// WithoutDataPrefix takes the base64 out of a data URL, as browsers export images.
func WithoutDataPrefix(screenshot string) string {
	if strings.HasPrefix(screenshot, "data:") {
		_, screenshot, _ = strings.Cut(screenshot, ",")
	}
	return screenshot
}
