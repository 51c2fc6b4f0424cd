package toolcall

import (
	"slices"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestTheOnePartOfAnOlderFormatIsStillShown(t *testing.T) {
	t.Parallel()
	for _, want := range [][]api.ReviewPart{nil, {{Why: "it forces a push", Text: "git push -f"}}, {{Why: "a rule"}}, {{Why: "odd", Text: `{"parts":[]}`}}} {
		var stored api.ReviewPart
		for _, part := range want {
			stored = part
		}
		if got := DecodeParts(stored.Why, stored.Text).Parts; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
