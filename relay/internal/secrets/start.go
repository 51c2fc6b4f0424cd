package secrets

import (
	"bytes"
	"slices"
	"strings"
)

// TextStart masks about the first n bytes of s, and drops the rest. The cut falls
// between words, as half a credential would not be recognised.
func TextStart(s string, n int) string {
	if len(s) <= n {
		return Text(s)
	}
	return Text(s[:strings.LastIndexAny(s[:n], " \t\n")+1]) + "…"
}

// JSONStart is [TextStart] for valid JSON, in time that depends on n alone. It also
// masks the whole of any string whose key is in hidden.
func JSONStart(raw []byte, n int, hidden ...string) string {
	if len(raw) <= n {
		return string(maskStrings(raw, hidden))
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
	return string(maskStrings(slices.Concat(raw[:cut], []byte(closing)), hidden)) + "…"
}
