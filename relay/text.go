package relay

import (
	"strings"
	"unicode/utf8"
)

// checkText also refuses what one of the databases could not store.
func checkText(name, text string, most int) error {
	if err := checkLength(name, text, most); err != nil {
		return err
	}
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return invalid("%s holds a NUL or is not UTF-8: send plain text", name)
	}
	return nil
}

func checkLength(name, text string, most int) error {
	if n := utf8.RuneCountInString(text); n > most {
		return invalid("%s has %d characters: shorten it to %d", name, n, most)
	}
	return nil
}

// cleanText removes NULs and invalid UTF-8, which Postgres cannot store, from a
// person's or a platform's text. Unlike an agent, they cannot be asked to send it
// again.
func cleanText(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}
