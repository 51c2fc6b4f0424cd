package edit

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/handoff/handoff/relay/text"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// A Field is a value as a form showed it.
type Field struct {
	Value  Value
	Masked string // its text as a form shows it
	// Restore puts credentials back in place of masks, and fails for a mask that stands for none.
	Restore func(string) (string, bool)
	// Trims is set if the form may drop white space from the ends of a text.
	Trims bool
}

// Read returns the value that a person means by what came back in the field: the
// field's own, byte for byte, unless they changed it. A problem is in whole
// sentences for them, and repeats nothing that they entered.
func (f Field) Read(entered string) (value Value, problem string) {
	text := f.Value.Text()
	entered = LineFeeds(entered)
	switch {
	case f.Masked != "" && f.cameBack(entered, f.Masked):
		return f.Value, ""
	case f.Value.IsNumber():
		return f.readNumber(strings.TrimSpace(entered))
	case f.cameBack(entered, text):
		return f.Value, ""
	}
	switch n := utf8.RuneCountInString(entered); {
	case n > MaxText:
		return "", fmt.Sprintf("That has %d characters, so nothing was changed. Shorten it to %d.", n, MaxText)
	case invisible().MatchString(entered):
		return "", "That still holds a mark such as ‹U+200B›, which stands for an invisible character, so nothing was changed. Leave the value as it was shown, or take the mark out."
	}
	entered, ok := f.unmasked(entered)
	if !ok {
		return "", "That holds a mask that stands for no credential of this value, so nothing was changed. Leave each mask as it was shown, or take it out."
	}
	if n := strings.Count(text, "\r\n"); n > 0 && n == strings.Count(text, "\n") {
		entered = strings.ReplaceAll(entered, "\n", "\r\n")
	}
	quoted, err := jsontext.AppendQuote(nil, entered)
	if err != nil {
		return "", "That is not plain text, so nothing was changed. Type it again."
	}
	return Value(quoted), ""
}

// unmasked restores only this value's credentials, so that none is copied from another.
func (f Field) unmasked(entered string) (text string, ok bool) {
	own := secrets.Masks(f.Masked)
	text, ok = f.Restore(entered)
	return LineFeeds(text), ok && !slices.ContainsFunc(secrets.Masks(entered), func(mask string) bool { return !slices.Contains(own, mask) })
}

// LineFeeds returns text with each line ending as one line feed. Forms change
// line endings as they please.
func LineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func (f Field) cameBack(entered, shown string) bool {
	entered, shown = unmarked(entered), unmarked(LineFeeds(shown))
	return entered == shown || f.Trims && entered == strings.TrimSpace(shown)
}

// invisible matches what a form shows in place of a run of one invisible character.
var invisible = text.LazyRegexp(`‹U\+([0-9A-F]{4,6})(?:×([0-9]{1,4}))?›`)

// unmarked puts invisible characters back, for comparing only. In a changed value
// a mark that the agent had spelt out would become a real control character.
func unmarked(text string) string {
	room := MaxText // No value has more, so a longer text differs however it ends.
	return invisible().ReplaceAllStringFunc(text, func(mark string) string {
		match := invisible().FindStringSubmatch(mark)
		char, _ := strconv.ParseInt(match[1], 16, 32)
		count, _ := strconv.Atoi(match[2])
		count = max(count, 1)
		if room -= count; room < 0 {
			return mark
		}
		return strings.Repeat(string(rune(char)), count)
	})
}

// decimal is a JSON number, with an exponent that is cheap to compare and that
// every reader can hold.
var decimal = text.LazyRegexp(`^-?(0|[1-9][0-9]{0,99})(\.[0-9]{1,100})?([eE][+-]?[0-9]{1,2})?$`)

func (f Field) readNumber(entered string) (value Value, problem string) {
	if entered == string(f.Value) {
		return f.Value, ""
	}
	entered, ok := words.ParseNumber(entered)
	if !ok || !decimal().MatchString(entered) {
		return "", "That is not a number, so nothing was changed. Write it like 580 or -0.25, with no commas or units."
	}
	if decimal().MatchString(string(f.Value)) {
		was, _ := new(big.Rat).SetString(string(f.Value))
		if now, _ := new(big.Rat).SetString(entered); now.Cmp(was) == 0 {
			return f.Value, ""
		}
	}
	return Value(entered), ""
}
