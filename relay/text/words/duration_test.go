package words

import (
	"testing"
	"time"
)

func TestParseDuration(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"0": 0, "0s": 0, "500ms": time.Second / 2, "1h30m": 90 * time.Minute, "168h": 7 * day,
		"7d": 7 * day, "7 d": 7 * day, "1d12h": 36 * time.Hour, "1d 12h": 36 * time.Hour, "1.5d": 36 * time.Hour,
	} {
		if got, err := ParseDuration(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "d", "600", "1.5", "-1h", "1d-1h", "1d12", "1M", "2w", "7 days", "1..d", "999999d"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
