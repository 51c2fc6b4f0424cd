package secrets

import (
	"iter"
	"strings"

	"github.com/handoff/handoff/relay/internal/lazy"
)

// A nameKind says what a name tells about its value.
type nameKind int

const (
	ordinary nameKind = iota
	// A vague name, such as "key", holds a secret only if the value is long and random.
	vague
	// A credential's name may also say which thing is meant, as in "token":
	// "USDC" or "secret": "prod-db", so the value has to look random.
	credential
	// A password can be any word.
	password
)

// The lengths from which a value can count as random.
const (
	shortSecret = 8
	longSecret  = 16
)

var (
	passwordName   = lazy.Regexp(`(?:password|passwd|passphrase|(?:^|[_.-])pass|[_.-]pwd)$`)
	credentialName = lazy.Regexp(`(?:token|secret|authorization|cookie|credentials?|^pwd|(?:^|[_.-])(?:auth|pat)|` +
		`(?:api|access|account|app|auth|client|encryption|license|master|private|secret|signing|subscription)[_-]?key(?:_base)?)$`)
	vagueParameter = lazy.Regexp(`(?:^|[_-])(?:key|sig|signature|code|session|sessionid|jwt)$`)
)

func kindOf(name string, inQuery bool) nameKind {
	// Only the end of a name counts, and the patterns are slow on a long one.
	lower := strings.ToLower(name[max(0, len(name)-32):])
	switch {
	case passwordName().MatchString(lower):
		return password
	case credentialName().MatchString(lower):
		return credential
	case strings.HasSuffix(name, "_KEY"), inQuery && vagueParameter().MatchString(lower):
		return vague
	}
	return ordinary
}

const (
	digits    = "0123456789"
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameChars = digits + lowercase + uppercase + "_.-"
	// valueChars has nothing that ends a word, expands or globs.
	valueChars = nameChars + "~!#%^+=:@/"
)

// run returns the start of s that is made of chars.
func run(s, chars string) string { return s[:len(s)-len(strings.TrimLeft(s, chars))] }

var isNameChar = func() (table [256]bool) {
	for _, c := range []byte(nameChars) {
		table[c] = true
	}
	return table
}()

// namesIn yields each run of nameChars in s, with its offset.
func namesIn(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for end := 0; end < len(s); end++ {
			start := end
			for end < len(s) && isNameChar[s[end]] {
				end++
			}
			if end > start && !yield(start, s[start:end]) {
				return
			}
		}
	}
}

// head returns enough of s for a pattern that reads a few characters at its start.
// Go's regexp takes time for all that it is given, even if it is anchored.
func head(s string) string { return s[:min(len(s), 16)] }

var (
	// meaningful matches values that say what is acted on or how: a host, a file, a
	// flag, a switch, a Windows variable or an account on a blockchain.
	meaningful = lazy.Regexp(`(?i)(?:^|[@:=])(?:(?:[\w-]+\.)+[a-z]{2,12}\.?|\d+(?:\.\d+){3}|localhost)(?:$|[@:#])|` +
		`^(?:[-~@=]|\.|(?:true|false|yes|no|on|off|null|none|[01]|%\w+%|!\w+!|0x[0-9a-f]{40})$)`)
	base64 = lazy.Regexp(`^[A-Za-z0-9+][A-Za-z0-9+/]{15,}={0,2}$`)
)

// literal reports whether a mask over value would hide nothing but a value.
func literal(value string) bool {
	if value == "" || run(value, valueChars) != value || meaningful().MatchString(value) {
		return false
	}
	// A slash makes a path of anything but base64.
	return !strings.Contains(value, "/") || base64().MatchString(value) &&
		strings.ContainsAny(value, digits) && strings.ContainsAny(value, uppercase) && 6*strings.Count(value, "/") < len(value)
}

// words matches names such as prod-db-01, which a person chose.
var words = lazy.Regexp(`^[a-z]+\d{0,2}(?:[_-](?:[a-z]+\d{0,2}|\d{1,2}))+$`)

// random reports whether value looks like a key, and not like the name of a
// program or a machine.
func random(value string, length int) bool {
	if len(value) < length || words().MatchString(value) {
		return false
	}
	return strings.ContainsAny(value, digits) && strings.ContainsAny(value, lowercase+uppercase) ||
		len(value) >= 20 && !strings.ContainsAny(value, "_.-")
}
