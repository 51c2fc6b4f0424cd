package terminal_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/cmd/internal/terminal"
)

func TestParseTime(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"7d": "2026-03-03T12:00:00Z", "90m": "2026-03-10T10:30:00Z", "2026-03-01": "2026-03-01T00:00:00Z",
		"2026-03-01T09:00:00.5+02:00": "2026-03-01T07:00:00.5Z",
		"":                            "", "7": "", "-1d": "", "2026-02-30": "", "yesterday": "",
	} {
		at, err := terminal.ParseTime(text, now)
		if (err != nil) != (want == "") || (err == nil && at.UTC().Format(time.RFC3339Nano) != want) {
			t.Errorf("ParseTime(%q) = %v, %v; want %q", text, at, err, want)
		}
	}
}
