package reply

import (
	"slices"
	"strconv"
	"strings"

	"github.com/handoff/handoff/relay"
)

// parse reads a whole message as an answer to r. It is strict, because a remark
// that is mistaken for consent cannot be taken back, and a hint costs little.
func parse(r relay.Request, text string) (relay.Input, bool) {
	text = strings.TrimSpace(text)
	if r.Kind == relay.KindQuestion {
		if len(r.Options) == 0 {
			return relay.Input{Action: relay.ActionAnswer, Text: text}, text != ""
		}
		option, ok := choose(r.Options, text)
		return relay.Input{Action: relay.ActionChoose, Option: option}, ok
	}

	word, note, hasNote := strings.Cut(text, ":")
	if !hasNote {
		word = trim(word)
	}
	word, note = strings.ToLower(strings.TrimSpace(word)), strings.TrimSpace(note)
	switch {
	case word == "deny" || word == "denied" || word == "reject" || word == "no":
		return relay.Input{Action: relay.ActionDeny, Text: note}, true
	case r.Kind == relay.KindApproval:
		// "yes: but not on prod" is no consent.
		return relay.Input{Action: relay.ActionApprove}, !hasNote && (word == "approve" || word == "approved" || word == "yes")
	case r.Kind == relay.KindCode:
		code, ok := relay.TypedCode(trim(text))
		return relay.Input{Action: relay.ActionCode, Text: code}, ok
	default:
		return relay.Input{Action: relay.ActionDone, Text: note}, word == "done"
	}
}

// choose finds the option that text names. An option's own words come before
// its number, so that "1" among the options "3" and "1" means what it says.
func choose(options []string, text string) (int, bool) {
	for _, exact := range []string{text, trim(text)} {
		if i := slices.Index(options, exact); i >= 0 {
			return i, true
		}
	}
	text = trim(text)
	if text == "" {
		return 0, false
	}
	alike := func(option string) bool { return strings.EqualFold(trim(option), text) }
	if i := slices.IndexFunc(options, alike); i >= 0 {
		return i, !slices.ContainsFunc(options[i+1:], alike)
	}
	for i := range options {
		if text == strconv.Itoa(i+1) {
			return i, true
		}
	}
	return 0, false
}

// trim drops outer spaces and one final full stop or exclamation mark.
func trim(text string) string {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "!") {
		text = strings.TrimSpace(text[:len(text)-1])
	}
	return text
}
