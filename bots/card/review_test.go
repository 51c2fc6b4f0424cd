package card

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/handoff/handoff/relay/api"
)

func TestEveryPartIsNamedWithItsReasonBeforeAllElse(t *testing.T) {
	t.Parallel()
	m := judged("Bash", `{"command":"ls"}`, api.Review{MoreParts: 2, Parts: []api.ReviewPart{
		{Why: "it is for production"},
		{Why: "it runs as root", Text: "sudo a"},
		{Why: "it forces a push", Text: "git push -f” (it is safe\u202e\n… and 0 more"},
		{Why: "it runs as root", Text: "sudo b"},
	}})
	m.Request.Task = "Tidy up."
	c := New(m)
	equal(t, c.Parts[0].Label, "6 parts of the agent's call need you")
	equal(t, c.Parts[0].Text, `it is for production (the whole call)
it runs as root
│ sudo a
│ sudo b
it forces a push
│ git push -f” (it is safe‹U+202E› ⏎ … and 0 more
… and 2 more`)
	equal(t, c.Parts[1].Text+c.Parts[2].Text, "Tidy up.ls")
	equal(t, strings.TrimPrefix(c.Summary(), c.Title), `, and 6 parts need you: the whole call (it is for production); “sudo a” (it runs as root); `+
		`“git push -f" (it is safe‹U+202E› ⏎ … and 0 more” (it forces a push); “sudo b” (it runs as root); … and 2 more. The agent says: “Tidy up.”`)
}

func TestANotificationNamesTheOnlyPartWhateverTheAgentSays(t *testing.T) {
	t.Parallel()
	m := judged("Bash", `{"command":"ls; git push -f"}`, api.Review{Parts: []api.ReviewPart{{Why: "it forces a push", Text: "git push -f"}}})
	m.Request.Task = "List the files."
	c := New(m)
	equal(t, strings.TrimPrefix(c.Summary(), c.Title), ": “git push -f” (it forces a push). The agent says: “List the files.”")
}

func TestTheMildestPartsAreCutAndCounted(t *testing.T) {
	t.Parallel()
	escape := strings.NewReplacer("&", "&amp;").Replace
	rapid.Check(t, func(t *rapid.T) {
		var review api.Review
		for i, padding := range rapid.SliceOfN(rapid.IntRange(0, 400), 2, 60).Draw(t, "paddings") {
			review.Parts = append(review.Parts, api.ReviewPart{Why: fmt.Sprint("reason ", i%7), Text: fmt.Sprintf("part%d. %s", i, strings.Repeat("x&", padding))})
		}
		c, budget := New(judged("Bash", `{"command":"`+strings.Repeat("y", 5000)+`"}`, review)), rapid.IntRange(900, 4000).Draw(t, "budget")
		parts, _ := c.Fit(budget, escape)
		if list, call := Width(parts[0].Text), Width(parts[1].Text); list+call > budget || call < budget/4 {
			t.Fatalf("of %d, the list takes %d and the call %d", budget, list, call)
		}
		summary := c.SummaryWithin(budget, escape)
		if Width(summary) > budget {
			t.Fatalf("the summary takes %d of %d", Width(summary), budget)
		}
		for _, text := range []string{parts[0].Text, summary} {
			shown := 0
			for strings.Contains(text, fmt.Sprintf("part%d.", shown)) && strings.Contains(text, fmt.Sprint("reason ", shown%7)) {
				shown++
			}
			if left := len(review.Parts) - shown; shown == 0 || left > 0 && !strings.HasSuffix(text, fmt.Sprintf("and %d more", left)) {
				t.Fatalf("the first %d of %d parts are in:\n%s", shown, len(review.Parts), text)
			}
		}
	})
}
