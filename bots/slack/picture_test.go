package slack_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/slack/slacktest"
	"github.com/handoff/handoff/relay/api"
)

var update = flag.Bool("update", false, "redraw docs/prompt.svg")

func TestTheReadmeShowsARealPrompt(t *testing.T) {
	t.Parallel()
	o := newOffice(t, inDM)
	_, err := o.agent.Ask(t.Context(), api.Ask{
		Kind:   api.KindApproval,
		Task:   "The checkout fix passed on staging. Deploy it to production?",
		Action: json.RawMessage(`{"deploy":"api","version":"2.4.1"}`),
	})
	o.must(err)
	prompt := o.said("checkout fix")
	client := slack.New(slacktest.BotToken, slack.OptionAPIURL(o.slack.APIURL()+"/"))
	history, err := client.GetConversationHistoryContext(t.Context(), &slack.GetConversationHistoryParameters{ChannelID: prompt.Channel})
	o.must(err)
	if len(history.Messages) != 1 {
		t.Fatalf("the DM has %d messages, want the prompt alone", len(history.Messages))
	}
	posted, err := json.Marshal(history.Messages[0].Blocks)
	o.must(err)
	var blocks []blockNode
	o.must(json.Unmarshal(posted, &blocks))

	p := picture{T: t, y: 38}
	for _, block := range blocks {
		p.draw(block)
		p.y += 8
	}
	const path = "../../docs/prompt.svg"
	if *update {
		o.must(os.WriteFile(path, []byte(p.svg()), 0o600))
	}
	committed, err := os.ReadFile(path)
	o.must(err)
	// Git may check the file out with CRLF.
	if strings.ReplaceAll(string(committed), "\r\n", "\n") != p.svg() {
		t.Errorf("docs/prompt.svg is out of date; run go test ./bots/slack -run RealPrompt -update. The prompt is:\n%s", prompt.Shown)
	}
}

// A blockNode is a block or one of its elements. Text and Style take their
// shape from Type.
type blockNode struct {
	Type        string
	Text, Style json.RawMessage
	Elements    []blockNode
}

// A picture lays blocks out as an SVG, from the top down. It does not wrap lines.
type picture struct {
	*testing.T
	shapes strings.Builder
	y      int
}

const pictureWidth, pictureMargin, lineHeight = 600, 64, 21

func (p *picture) svg() string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="Lato, Helvetica, Arial, sans-serif" font-size="15" fill="#1d1c1d">
<rect x="0.5" y="0.5" width="%[3]d" height="%[4]d" rx="8" fill="#fff" stroke="#ddd"/>
<rect x="16" y="16" width="36" height="36" rx="8" fill="#345"/>
<text x="34" y="41" text-anchor="middle" font-size="20" font-weight="bold" fill="#fff">h</text>
<text x="%[5]d" y="30" font-weight="bold">handoff</text>
%[6]s</svg>
`, pictureWidth, p.y+8, pictureWidth-1, p.y+7, pictureMargin, p.shapes.String())
}

func (p *picture) draw(n blockNode) {
	switch n.Type {
	case "section":
		// The deadline differs on each run, and Slack shows it in the reader's time zone.
		text := regexp.MustCompile(`&lt;!date\^.*?&gt;`).ReplaceAllString(p.text(n), "today at 3:15 AM")
		p.lines(0, "", regexp.MustCompile(`\*(.+?)\*`).ReplaceAllString(text, `<tspan font-weight="bold">$1</tspan>`))
	case "context":
		p.lines(0, ` font-size="13" fill="#616061"`, p.text(n))
	case "rich_text":
		for _, element := range n.Elements {
			p.draw(element)
		}
	case "rich_text_section":
		p.lines(0, "", p.text(n))
	case "rich_text_quote":
		fmt.Fprintf(&p.shapes, `<rect x="%d" y="%d" width="4" height="%d" rx="2" fill="#ddd"/>`+"\n", pictureMargin, p.y, p.height(n))
		p.lines(14, "", p.text(n))
	case "rich_text_preformatted":
		fmt.Fprintf(&p.shapes, `<rect x="%d" y="%d" width="%d" height="%d" rx="4" fill="#f6f6f6" stroke="#ddd"/>`+"\n",
			pictureMargin, p.y+2, pictureWidth-pictureMargin-20, p.height(n)+8)
		p.y += 6
		p.lines(10, ` font-family="Menlo, Consolas, monospace" font-size="13"`, p.text(n))
		p.y += 6
	case "actions":
		p.buttons(n.Elements)
	default:
		p.Fatalf("the picture cannot draw a %s", n.Type)
	}
}

// text returns all of a node's text as SVG markup.
func (p *picture) text(n blockNode) string {
	var text string
	var object blockNode
	switch {
	case json.Unmarshal(n.Text, &text) == nil:
		text = html.EscapeString(text)
	case json.Unmarshal(n.Text, &object) == nil:
		text = p.text(object)
	}
	var style struct{ Bold bool }
	if json.Unmarshal(n.Style, &style) == nil && style.Bold {
		text = regexp.MustCompile(`.+`).ReplaceAllString(text, `<tspan font-weight="bold">$0</tspan>`)
	}
	for _, element := range n.Elements {
		text += p.text(element)
	}
	return text
}

func (p *picture) height(n blockNode) int { return lineHeight * (1 + strings.Count(p.text(n), "\n")) }

func (p *picture) lines(indent int, attributes, markup string) {
	for line := range strings.SplitSeq(markup, "\n") {
		fmt.Fprintf(&p.shapes, `<text x="%d" y="%d" xml:space="preserve"%s>%s</text>`+"\n", pictureMargin+indent, p.y+15, attributes, line)
		p.y += lineHeight
	}
}

func (p *picture) buttons(row []blockNode) {
	x := pictureMargin
	for _, button := range row {
		fill, border, ink := "#fff", "#bbb", "#1d1c1d"
		switch string(button.Style) {
		case `"primary"`:
			fill, border, ink = "#007a5a", "#007a5a", "#fff"
		case `"danger"`:
			fill, border, ink = "#e01e5a", "#e01e5a", "#fff"
		}
		label := p.text(button)
		width := 24 + 7*utf8.RuneCountInString(label)
		fmt.Fprintf(&p.shapes, `<rect x="%d" y="%d" width="%d" height="28" rx="4" fill="%s" stroke="%s"/>`+"\n", x, p.y, width, fill, border)
		fmt.Fprintf(&p.shapes, `<text x="%d" y="%d" text-anchor="middle" font-size="13" font-weight="bold" fill="%s">%s</text>`+"\n", x+width/2, p.y+19, ink, label)
		x += width + 8
	}
	p.y += 28
}
