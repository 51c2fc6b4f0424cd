package chat

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text/secrets"
)

// isClosed reports whether r is a question that typed words of one's own do not answer.
func isClosed(r api.Request) bool { return len(r.Options) > 0 || len(r.Fields) > 0 }

// parseClosed reads a reply to a question with options or fields. A bare "no" is
// not taken for a refusal, as it may be meant as the answer.
func parseClosed(r api.Request, text string) (api.Input, bool) {
	if r.MultiSelect {
		if numbers, ok := chooseSeveral(r.Options, text); ok {
			return api.Input{Action: api.ActionAnswer, Text: strings.Join(numbers, ", ")}, true
		}
	} else if option, ok := choose(r.Options, text); ok {
		return api.Input{Action: api.ActionChoose, Option: option}, true
	}
	word, note, hasNote := wordAndNote(text)
	isOption := slices.ContainsFunc(r.Options, func(option string) bool {
		return strings.EqualFold(secrets.Undecorated(option), secrets.Undecorated(text))
	})
	return api.Input{Action: api.ActionDeny, Text: note}, hasNote && refuses(word) && !isOption
}

func isComma(r rune) bool { return strings.ContainsRune(",،、，", r) }

// chooseSeveral returns the numbers of the options that text lists, all by number
// or all in their own words. It fails if the two readings differ.
func chooseSeveral(options []string, text string) ([]string, bool) {
	var byNumber []string
	for _, word := range strings.FieldsFunc(secrets.Undecorated(text), func(r rune) bool { return isComma(r) || unicode.IsSpace(r) }) {
		n, err := strconv.ParseUint(word, 10, 8)
		if err != nil || n < 1 || int(n) > len(options) {
			byNumber = nil
			break
		}
		byNumber = append(byNumber, strconv.Itoa(int(n)))
	}
	byWords := numbersOf(options, []string{text}) // An option may hold a comma.
	if byWords == nil {
		byWords = numbersOf(options, strings.FieldsFunc(text, isComma))
	}
	if byNumber == nil {
		return byWords, byWords != nil
	}
	return byNumber, byWords == nil || slices.Equal(byNumber, byWords)
}

// numbersOf returns nil unless each of the texts is an option's own words.
func numbersOf(options, texts []string) []string {
	var numbers []string
	for _, text := range texts {
		i, ok := choose(options, strings.TrimSpace(text))
		if !ok || !strings.EqualFold(secrets.Undecorated(options[i]), secrets.Undecorated(text)) {
			return nil
		}
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	return numbers
}

// formHint names the button that takes what a typed reply cannot say.
func formHint(r api.Request) string {
	switch {
	case len(r.Fields) > 0:
		return " To fill in the form, press Answer."
	case r.MultiSelect:
		return " To answer in your own words, press Answer."
	case r.AllowOther:
		return " To answer in your own words, press Other."
	default:
		return ""
	}
}
