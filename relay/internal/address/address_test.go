package address_test

import (
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/internal/address"
)

func TestParseURL(t *testing.T) {
	for raw, want := range map[string]string{
		" https://Example.COM./a?b ": "https://example.com/a?b", //nolint:gocritic // the spaces are the point
		"https://bücher.example":     "https://xn--bcher-kva.example",
		"http://[::1]:80/":           "http://[::1]:80/",
		// These are refused.
		"example.com": "", "ftp://example.com": "", "https://bank.example@other.example": "",
		"http://127.1": "", "http://0x7f000001": "", "https://example.com:65536": "",
	} {
		got := ""
		if u, err := address.ParseURL(raw); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", raw, got, want)
		}
	}
}

func TestParseSiteAndPattern(t *testing.T) {
	for _, c := range []struct {
		parse     func(string) (string, error)
		raw, want string // want is empty for a refusal
	}{
		{address.ParseSite, " WWW.Example.com", "example.com"},
		{address.ParseSite, "https://example.com", ""},
		{address.ParsePattern, "*@example.com", "*@example.com"},
		{address.ParsePattern, "a*@example.com", ""},
		{address.ParsePattern, "ana%other.example@example.com", ""},
		{address.ParsePattern, "https://Example.com/hooks/*", "https://example.com/hooks/*"},
		{address.ParsePattern, "https://example.com*", ""},
		{address.ParsePattern, "https://example.com/" + strings.Repeat("a", address.MaxURL), ""},
	} {
		if got, err := c.parse(c.raw); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%.50q: got %.50q, %v", c.raw, got, err)
		}
	}
}

func TestMatching(t *testing.T) {
	for _, c := range []struct {
		match func(string, string) bool
		a, b  string
		want  bool
	}{
		{address.Within, "login.example.com", "example.com", true},
		{address.Within, "notexample.com", "example.com", false},
		{address.Within, "ana.github.io", "github.io", false},
		{address.MatchesMailbox, "*@example.com", "Ana@Example.com", true},
		{address.MatchesMailbox, "*@example.com", "ana@notexample.com", false},
		{address.MatchesWebhook, "https://example.com/a/*", "https://example.com/a/b", true},
		{address.MatchesWebhook, "https://example.com/a/*", "https://example.com/a/%2e%2e/b", false},
		{address.MatchesWebhook, "https://example.com/a", "https://example.com/ab", false},
	} {
		if c.match(c.a, c.b) != c.want {
			t.Errorf("%q and %q: want %v", c.a, c.b, c.want)
		}
	}
}
