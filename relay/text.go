package relay

import (
	"fmt"
	"strings"
	"time"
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

// storable makes a person's or a platform's text fit for both databases. Unlike
// an agent, they cannot be asked to send it again.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "")
}

// inWords rounds a duration to one unit that a person would use.
func inWords(d time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case d >= 48*time.Hour:
		unit, name = 24*time.Hour, "day"
	case d >= 2*time.Hour:
		unit, name = time.Hour, "hour"
	case d >= 2*time.Minute:
		unit, name = time.Minute, "minute"
	}
	return counted(max(1, int(d.Round(unit)/unit)), name)
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listed joins as in "a, b and c".
func listed(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
