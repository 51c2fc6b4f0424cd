package secrets

import "testing"

func TestOnlyAFormTakesACodeWithLetters(t *testing.T) {
	for _, c := range []struct {
		text, code    string
		typed, inForm bool
	}{
		{"123 456", "123456", true, true},
		{"*G-123456*", "123456", true, true},
		{"１２３４", "1234", true, true},
		{"AB-CD", "AB-CD", false, true},
		{"ab12", "ab12", false, true},
		{text: "123"}, {text: "hunter"}, {text: "Hunter2"}, {text: "ABCD!"},
	} {
		if code, ok := TypedCode(c.text); ok != c.typed || (ok && code != c.code) {
			t.Errorf("typed %q: got %q, %v", c.text, code, ok)
		}
		if code, ok := FormCode(c.text); ok != c.inForm || (ok && code != c.code) {
			t.Errorf("%q in a form: got %q, %v", c.text, code, ok)
		}
	}
}
