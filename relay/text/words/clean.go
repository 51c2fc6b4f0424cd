package words

import "strings"

// Clean removes NULs and invalid UTF-8, which Postgres cannot store, from a
// person's or a platform's text. Unlike an agent, they cannot be asked to send it
// again.
func Clean(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

// Shorten cuts s after most characters, and marks the cut.
func Shorten(s string, most int) string {
	for i := range s {
		if most--; most < 0 {
			return s[:i] + "…"
		}
	}
	return s
}
