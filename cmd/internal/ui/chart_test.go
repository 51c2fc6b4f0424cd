package ui

import (
	"slices"
	"testing"
)

func TestStackLaysCountsEndToEnd(t *testing.T) {
	got := stack(8, 4, 0, 2)
	want := []segment{{Series: 0, Start: 0, Size: 50}, {Series: 2, Start: 50, Size: 25}}
	if !slices.Equal(got, want) || got[1].FromTop() != 25 {
		t.Fatalf("got %v, want %v", got, want)
	}
	if got := stack(0, 0, 0); got != nil {
		t.Fatalf("an empty chart has segments: %v", got)
	}
}

func TestOnlyAllIsAHundredPercent(t *testing.T) {
	for _, c := range []struct {
		part, whole int
		want        float64
	}{{999_999, 1_000_000, 99.99}, {3, 3, 100}, {1, 3, 33.33}, {0, 0, 0}} {
		if got := percent(c.part, c.whole); got != c.want {
			t.Errorf("%d of %d is %v%%, want %v%%", c.part, c.whole, got, c.want)
		}
	}
}
