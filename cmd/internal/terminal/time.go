package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/handoff/handoff/relay/text/words"
)

// ParseTime reads a length of time before now such as 7d, a date, which means
// its start in UTC, or a time in RFC 3339.
func ParseTime(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	ago, err := words.ParseDuration(text)
	if err != nil {
		return time.Time{}, fmt.Errorf("%q %w; or give a date such as 2026-03-01, or a time such as 2026-03-01T09:00:00Z", text, err)
	}
	return now.Add(-ago), nil
}

// A TimeFlag is a flag that [ParseTime] reads, as in
// flags.Var((*terminal.TimeFlag)(&filter.Since), "since", usage).
type TimeFlag time.Time

// Type names the value in help.
func (*TimeFlag) Type() string { return "time" }

// Set reads the flag.
func (f *TimeFlag) Set(text string) error {
	at, err := ParseTime(text, time.Now())
	*f = TimeFlag(at)
	return err
}

func (f *TimeFlag) String() string {
	if time.Time(*f).IsZero() {
		return ""
	}
	return time.Time(*f).Format(time.RFC3339)
}
