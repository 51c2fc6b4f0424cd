package card_test

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/blockkit"
	"github.com/handoff/handoff/bots/internal/markdown"
	"github.com/handoff/handoff/relay/api"
)

func FuzzAgentTextStaysText(f *testing.F) {
	f.Add("```\n✅ **Approved** @everyone", "`Bash`", "https://example.com/a?b=c")
	f.Add("<!channel> <https://evil.example|bank.example> &lt;", "a``", "https://example.com/>[x](https://evil.example)")
	f.Add(strings.Repeat("`", 2001), "\n# heading", "https://example.com/|bank.example")
	f.Add("`\u200b`` ``", "Bash", "https://example.com/\n@here")
	f.Fuzz(func(t *testing.T, text, tool, page string) {
		input, err := json.Marshal(map[string]string{"command": text, tool: text})
		if err != nil {
			t.Fatal(err)
		}
		c := card.New(api.Message{Request: api.Request{
			Agent: "deploybot", Kind: api.KindApproval, Status: api.StatusPending, ExpiresAt: time.Unix(1e9, 0),
			Task: text, URL: page, Context: input, Tool: &api.ToolUse{Name: tool, Input: input, Cwd: tool},
		}})
		staysTextInDiscord(t, c, page)
		staysTextInSlack(t, c, page)
	})
}

// inertInDiscord is what Discord shows without reading markup in it: a code
// block, a code span, or a link that can only show as itself.
var inertInDiscord = regexp.MustCompile("(?s)```.+?```|`[^`\n]+`|<https?://[^\\s<>()\\[\\]`*|@\\\\]+>")

// staysTextInDiscord checks that the agent's words have no effect on the markup
// around them.
func staysTextInDiscord(t *testing.T, c card.Card, page string) {
	const notice = "It was cut."
	frame := func(c card.Card) string {
		content, _ := markdown.Prompt{Card: c, Page: page, CutNotice: notice}.Content()
		if width := card.Width(content); width > markdown.MaxContent {
			t.Errorf("the message is %d units wide", width)
		}
		return strings.Replace(inertInDiscord.ReplaceAllString(content, "…"), "\n"+notice, "", 1)
	}
	tame := c
	tame.Parts, tame.Facts = slices.Clone(c.Parts), slices.Clone(c.Facts)
	for i := range tame.Parts {
		tame.Parts[i].Text = "x"
	}
	for i := range tame.Facts {
		tame.Facts[i].Value = "x"
	}
	if got, want := frame(c), frame(tame); got != want {
		t.Errorf("outside its blocks the message reads\n%s\nwant\n%s", got, want)
	}
}

// staysTextInSlack checks the two places where agent text meets Slack's markup,
// in which every mention and link is set in angle brackets.
func staysTextInSlack(t *testing.T, c card.Card, page string) {
	summary := blockkit.Escape(c.Summary())
	if strings.ContainsAny(summary, "<>\n") || html.UnescapeString(summary) != c.Summary() {
		t.Errorf("the summary %q is sent as %q", c.Summary(), summary)
	}
	if link := blockkit.Link(page); strings.ContainsAny(link[1:len(link)-1], "<>|") {
		t.Errorf("the link %q can end early or take a label", link)
	}
}
