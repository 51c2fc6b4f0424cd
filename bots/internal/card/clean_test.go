package card

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/handoff/handoff/relay"
)

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"Plain text,\n\twith a tab", "naïve cafe\u0301", "日本語\u3000です", "שלום", "می\u200cخواهم", "क्\u200dष",
		"👩🏽\u200d💻 ❤\ufe0f\u200d🔥 1\ufe0f\u20e3 🇳🇴 🙂\u200d↔\ufe0f", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	} {
		equal(t, cleaner{mask: true}.prose(text), text)
	}
}

func TestHiddenTextIsShown(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"gpj.\u202eexe":                           "gpj.‹U+202E›exe",
		"a\u200b\u200b\u200bb":                    "a‹U+200B×3›b",
		"r\u200dm":                                "r‹U+200D›m",
		"\x1b[2K\x00":                             "‹U+001B›[2K‹U+0000›",
		"a\u2028b\u3164\u2800":                    "a‹U+2028›b‹U+3164›‹U+2800›",
		"🏴\U000e0072\U000e006d":                   "🏴‹U+E0072›‹U+E006D›",
		"❤\ufe0f\ufe0f\ufe01":                     "❤\ufe0f‹U+FE0F›‹U+FE01›",
		"ls\u00a0-l\r\n":                          "ls‹U+00A0›-l‹U+000D›\n",
		"ls" + strings.Repeat(" ", 300) + ";rm":   "ls ‹300 spaces› ;rm",
		"ls" + strings.Repeat("\n", 90) + "  rm":  "ls\n‹89 blank lines›\n  rm",
		"e" + strings.Repeat("\u0301", 50) + "nd": "e" + strings.Repeat("\u0301", maxStack) + "‹U+0301×45›nd",
		" ": "‹blank›",
	} {
		equal(t, cleaner{}.code(text), want)
	}
}

func TestOnlyBareTokensAreMasked(t *testing.T) {
	t.Parallel()
	body := strings.Repeat("a1B", 12)
	for text, want := range map[string]string{
		"use ghp_BODY.":                    "use ghp_‹masked›.",
		"hk_ABCDEFGHIJKLMNOPQRSTUVW234":    "hk_‹masked›",
		"T=sk-ant-api03-BODY;reboot":       "T=sk-ant-‹masked›;reboot",
		"xoxb-123-BODY$(reboot)":           "xoxb-‹masked›$(reboot)",
		"'sk_live_BODY' 'sk-BODY'":         "'sk_live_‹masked›' 'sk-‹masked›'",
		"AKIA" + "IOSFODNN7EXAMPLE":        "AKIA‹masked›",
		"https://ghp_BODY@github.com/a":    "https://ghp_‹masked›@github.com/a",
		"https://x:glpat-BODY@gitlab.com/": "https://x:glpat-‹masked›@gitlab.com/",
	} {
		equal(t, relay.MaskText(strings.ReplaceAll(text, "BODY", body)), want)
	}
	for _, text := range []string{
		"rm ./ghp_BODY", "sh ghp_BODY.sh", "curl https://sk-BODY", "ssh sk-BODY.evil.example", "rm -r ghp_BODY/data",
		"task-BODY", "sk-drop-all-the-production-tables", "ghp_short",
	} {
		text = strings.ReplaceAll(text, "BODY", body)
		equal(t, relay.MaskText(text), text)
	}

	m := pending(relay.KindManual, func(r *relay.Request) {
		r.Task, r.Context = "ghp_"+body, json.RawMessage(`{"env":"A=1\n\u0067hp_`+body+`"}`)
	})
	if text := New(m).FullText(); strings.Contains(text, body) {
		t.Errorf("a token is shown:\n%s", text)
	}
	if text := NewUnmasked(m).FullText(); strings.Count(text, "ghp_"+body) != 2 {
		t.Errorf("a token is masked on the page:\n%s", text)
	}
}

func TestAURLIsWholeOnlyWhereItMustBeOpened(t *testing.T) {
	t.Parallel()
	const page = "https://example.com/login?token=k3Vq8ZpL0aXw7RtY2mNc"
	for kind, whole := range map[relay.Kind]bool{relay.KindSignIn: true, relay.KindCaptcha: true, relay.KindManual: true, relay.KindApproval: false} {
		text := New(pending(kind, func(r *relay.Request) { r.URL = page })).FullText()
		if strings.Contains(text, page) != whole {
			t.Errorf("%s reads:\n%s", kind, text)
		}
	}
}

func FuzzCleaning(f *testing.F) {
	for _, seed := range []string{"", "a\u202eb", "\xff\x00", "👩\u200d💻", `{"a":["\ud800\n",{}]}`, "ghp_" + strings.Repeat("a", 36) + ";id"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		c := cleaner{mask: true}
		for _, shown := range []string{c.prose(text), c.code(text), c.line(text), c.values("", []byte(text)).Text} {
			hidden := strings.ContainsFunc(shown, func(r rune) bool {
				return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
			})
			if hidden || !utf8.ValidString(shown) || strings.TrimSpace(shown) == "" {
				t.Errorf("%q is shown as %q", text, shown)
			}
		}
		if strings.Contains(c.line(text), "\n") {
			t.Errorf("%q takes more than a line", text)
		}
		masked := relay.MaskText(text)
		for _, syntax := range " \t\n;&|$`'\"()<>\\*" {
			if strings.Count(masked, string(syntax)) != strings.Count(text, string(syntax)) {
				t.Errorf("masking %q as %q hides a %q", text, masked, syntax)
			}
		}
	})
}
