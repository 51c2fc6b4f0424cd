package secrets

import (
	"bytes"
	"slices"
	"strings"
)

// CommandStart masks about the first n bytes of a shell line, and drops the rest. The
// cut falls between words, as half a credential would not be recognised.
func (m *Masker) CommandStart(s string, n int) string {
	if len(s) <= n {
		return m.command(s)
	}
	return m.command(s[:strings.LastIndexAny(s[:n], " \t\n")+1]) + "…"
}

// JSONStart is [Masker.CommandStart] for valid JSON, in time that depends on n alone. It also
// masks the whole of any string whose key is in hidden.
func (m *Masker) JSONStart(raw []byte, n int, hidden ...string) string {
	if len(raw) <= n {
		return string(m.maskJSON(raw, hidden))
	}
	// cut is the last place between words, and closing ends the string that is open there.
	cut, closing, inString := 0, "", false
	for i := 0; i < n; i++ {
		switch {
		case raw[i] == '"':
			if inString = !inString; inString {
				cut, closing = i+1, `"`
			} else {
				cut, closing = i+1, ""
			}
		case !inString:
			cut = i + 1
		case raw[i] == ' ', bytes.HasPrefix(raw[i:], []byte(`\n`)):
			cut = i
		}
		if raw[i] == '\\' {
			i++
		}
	}
	return string(m.maskJSON(slices.Concat(raw[:cut], []byte(closing)), hidden)) + "…"
}
