package secrets

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/handoff/handoff/relay/text"
)

var (
	digitCode = text.LazyRegexp(`^[0-9]{4,10}$`)
	upperCode = text.LazyRegexp(`^[A-Z0-9-]{4,16}$`)
	lowerCode = text.LazyRegexp(`^[a-z0-9-]{4,16}$`)
)

// TypedCode returns the code in a chat message: 4 to 10 digits, once it is
// [Undecorated] and spaces, hyphens and a leading G- are dropped. Chat takes no
// codes with letters, as any short word would be one.
func TypedCode(text string) (code string, ok bool) {
	text = Undecorated(width.Fold.String(text))
	code = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(strings.ToUpper(text), "G-"))
	if !digitCode().MatchString(code) {
		return "", false
	}
	return code, true
}

// FormCode returns the code in a form's field. Mixed case, a plain word in
// lower case, or letters and an exclamation mark look too much like a password.
func FormCode(text string) (code string, ok bool) {
	if code, ok := TypedCode(text); ok {
		return code, true
	}
	if strings.Contains(text, "!") {
		return "", false
	}
	code = Undecorated(text)
	hasDigit := strings.ContainsFunc(code, unicode.IsDigit)
	enough := len(strings.ReplaceAll(code, "-", "")) >= 4
	return code, enough && (upperCode().MatchString(code) || (lowerCode().MatchString(code) && hasDigit))
}
