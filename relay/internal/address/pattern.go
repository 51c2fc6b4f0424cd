package address

import (
	"errors"
	"net/mail"
	"net/url"
	"strings"
	"unicode/utf8"
)

// MaxMailbox is the most bytes in an email address.
const MaxMailbox = 254

// IsMailbox reports whether text is one plain email address. It refuses the old
// forms that route mail onward to another domain.
func IsMailbox(text string) bool {
	if len(text) > MaxMailbox {
		return false
	}
	parsed, err := mail.ParseAddress(text)
	return err == nil && parsed.Address == text && !strings.ContainsAny(text, `%!"`)
}

// MatchesMailbox reports whether an email address is pattern, or is at the domain
// of a pattern *@DOMAIN.
func MatchesMailbox(pattern, address string) bool {
	if domain, wild := strings.CutPrefix(pattern, "*@"); wild {
		return strings.HasSuffix(strings.ToLower(address), "@"+strings.ToLower(domain))
	}
	return strings.ToLower(pattern) == strings.ToLower(address) //nolint:staticcheck // EqualFold equates more than mail servers do
}

// MatchesWebhook reports whether a URL is pattern, or is under the prefix of a
// pattern that ends in *.
func MatchesWebhook(pattern, address string) bool {
	prefix, wild := strings.CutSuffix(pattern, "*")
	if !wild {
		return pattern == address
	}
	// A server would resolve dots to somewhere outside the prefix.
	rest, matches := strings.CutPrefix(address, prefix)
	decoded, err := url.PathUnescape(rest)
	return matches && err == nil && !strings.Contains(decoded, "..") && !strings.ContainsAny(decoded, `\%`)
}

// ParsePattern checks an operator's pattern for email addresses or URLs, and
// returns it in the form that the Matches functions expect.
func ParsePattern(pattern string) (string, error) {
	const forms = "takes an email address, *@DOMAIN, a URL, or a URL with a path and a final *"
	if !strings.Contains(pattern, "://") {
		if mailbox := strings.Replace(pattern, "*@", "any@", 1); !IsMailbox(mailbox) || strings.Contains(mailbox, "*") || strings.Index(pattern, "*") > 0 {
			return "", errors.New(forms)
		}
		return pattern, nil
	}
	prefix, wild := strings.CutSuffix(pattern, "*")
	if utf8.RuneCountInString(prefix) > MaxURL || !utf8.ValidString(prefix) || strings.ContainsRune(prefix, 0) {
		return "", errors.New(forms)
	}
	u, err := ParseURL(prefix)
	// With no path, the * would let an agent lengthen the host name.
	if err != nil || strings.Contains(prefix, "*") || (wild && u.Path == "") {
		return "", errors.New(forms)
	}
	return u.String() + pattern[len(prefix):], nil
}
