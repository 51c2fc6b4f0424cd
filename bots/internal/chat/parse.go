package chat

import (
	"slices"
	"strconv"
	"strings"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay"
)

// parse reads a whole message as an answer to r. It is strict, because a remark
// that is mistaken for consent cannot be taken back, and a hint costs little.
func parse(r relay.Request, said Said) (relay.Input, bool) {
	text := strings.TrimSpace(said.Text)
	action := card.RepliesTo(r).Action
	switch {
	case action == relay.ActionChoose, action == relay.ActionAnswer && isClosed(r):
		return parseClosed(r, text)
	case action == relay.ActionAnswer:
		return relay.Input{Action: action, Text: text}, relay.Unwrapped(text) != "" && !said.isTalk()
	}

	word, note, hasNote := wordAndNote(text)
	switch {
	case refuses(word):
		return relay.Input{Action: relay.ActionDeny, Text: note}, true
	case action == relay.ActionApprove:
		// "yes: but not on prod" is no consent.
		return relay.Input{Action: relay.ActionApprove}, !hasNote && (word == "approve" || word == "approved" || word == "yes")
	case action == relay.ActionCode:
		code, ok := relay.TypedCode(text)
		return relay.Input{Action: relay.ActionCode, Text: code}, ok
	case action == relay.ActionDone:
		return relay.Input{Action: relay.ActionDone, Text: note}, word == "done"
	}
	return relay.Input{}, false
}

func refuses(word string) bool {
	return word == "deny" || word == "denied" || word == "reject" || word == "no"
}

// wordAndNote splits "no: a note". The note keeps its own decoration.
func wordAndNote(text string) (word, note string, hasNote bool) {
	word, note, hasNote = strings.Cut(text, ":")
	word = relay.Undecorated(word)
	if hasNote && strings.ContainsAny(word, "*_`") { // The marks may go around both.
		word, note, _ = strings.Cut(relay.Unwrapped(text), ":")
		word = relay.Undecorated(word)
	}
	return strings.ToLower(word), strings.TrimSpace(note), hasNote
}

// choose finds the option that text names, unless it could name two. An option's
// own words come before its number, so that "1" among the options "3" and "1"
// means what it says.
func choose(options []string, text string) (int, bool) {
	if i := slices.Index(options, text); i >= 0 {
		return i, true
	}
	text = relay.Undecorated(text)
	if text == "" {
		return 0, false
	}
	for _, alike := range []func(string) bool{
		func(option string) bool { return relay.Undecorated(option) == text },
		func(option string) bool { return strings.EqualFold(relay.Undecorated(option), text) },
	} {
		if i := slices.IndexFunc(options, alike); i >= 0 {
			return i, !slices.ContainsFunc(options[i+1:], alike)
		}
	}
	for i := range options {
		if text == strconv.Itoa(i+1) {
			return i, true
		}
	}
	return 0, false
}
