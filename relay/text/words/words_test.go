package words_test

import (
	"testing"
	"time"

	"github.com/handoff/handoff/relay/text/words"
)

func TestWords(t *testing.T) {
	for want, got := range map[string]string{
		"1 second":    words.Duration(0),
		"119 seconds": words.Duration(119 * time.Second),
		"2 minutes":   words.Duration(2 * time.Minute),
		"47 hours":    words.Duration(47 * time.Hour),
		"3 days":      words.Duration(60 * time.Hour),
		"no calls":    words.CountOrNo(0, "call"),
		"1 call":      words.CountOrNo(1, "call"),
		"":            words.Or([]string{}),
		"a or b":      words.Or([]string{"a", "b"}),
		"0 calls":     words.Count(0, "call"),
		"a":           words.And([]string{"a"}),
		"a, b and c":  words.And([]string{"a", "b", "c"}),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
