package relay

import (
	"slices"
	"testing"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
)

func TestTheOnePartOfAnOlderFormatIsStillShown(t *testing.T) {
	t.Parallel()
	for _, want := range [][]api.ReviewPart{nil, {{Why: "it forces a push", Text: "git push -f"}}, {{Why: "a rule"}}, {{Why: "odd", Text: `{"parts":[]}`}}} {
		rec := record{Request: models.Request{ToolName: "Bash"}}
		for _, part := range want {
			rec.ToolWhy, rec.ToolPart = part.Why, part.Text
		}
		if got := rec.review().Parts; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
