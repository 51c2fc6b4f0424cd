package secrets

import (
	"strings"
	"unicode"
)

// Undecorated returns text as it is matched with a word, a code or an option:
// without invisible characters, the bold, italic and code marks around it or one
// final full stop or exclamation mark, and with its digits in ASCII.
// Strikethrough and quotes stay, as they can mean the opposite of the words.
func Undecorated(text string) string {
	text = Unwrapped(strings.Map(plainRune, text))
	for stop := range strings.SplitSeq(".!。．।۔։።", "") {
		if rest, ok := strings.CutSuffix(text, stop); ok {
			return Unwrapped(rest)
		}
	}
	return text
}

// Unwrapped returns what is inside the bold, italic and code marks around text.
// A mark counts only as one of a pair.
func Unwrapped(text string) string {
	for {
		text = strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || invisible(r) })
		last := len(text) - 1
		if last < 2 || text[0] != text[last] || !strings.ContainsAny(text[:1], "*_`") {
			return text
		}
		text = text[1:last]
	}
}

// invisible leaves out the right-to-left override, under which a person sees
// their text in reverse.
func invisible(r rune) bool {
	return r != '\u202e' && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func plainRune(r rune) rune {
	switch {
	case invisible(r):
		return -1
	case unicode.IsDigit(r):
		// Unicode lays out each script's digits from 0 to 9, some sets back to back.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	default:
		return r
	}
}
