package slacktest

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/handoff/handoff/bots/bottest"
)

// A slackNode is any piece of Block Kit: a view, a block, an element or a text.
type slackNode struct {
	Type     string      `json:"type"`
	Text     *slackNode  `json:"text"`
	Verbatim bool        `json:"verbatim"`
	BlockID  string      `json:"block_id"`
	ActionID string      `json:"action_id"`
	Value    string      `json:"value"`
	URL      string      `json:"url"`
	Blocks   []slackNode `json:"blocks"`
	Fields   []slackNode `json:"fields"`
	Elements []slackNode `json:"elements"`

	Accessory   *slackNode `json:"accessory"`
	Element     *slackNode `json:"element"`
	Label       *slackNode `json:"label"`
	Hint        *slackNode `json:"hint"`
	Placeholder *slackNode `json:"placeholder"`
	MaxLength   int        `json:"max_length"`
	Title       *slackNode `json:"title"`
	Confirm     *slackNode `json:"confirm"`
	Deny        *slackNode `json:"deny"`
	Submit      *slackNode `json:"submit"`
	Close       *slackNode `json:"close"`

	Optional     bool        `json:"optional"`
	InitialValue string      `json:"initial_value"`
	Multiline    bool        `json:"multiline"`
	Focus        bool        `json:"focus_on_load"`
	Decimals     *bool       `json:"is_decimal_allowed"`
	Options      []slackNode `json:"options"`

	CallbackID      string `json:"callback_id"`
	PrivateMetadata string `json:"private_metadata"`

	literal string
}

// UnmarshalJSONFrom also takes a string, as "text" is one in a text object and an
// object everywhere else.
func (n *slackNode) UnmarshalJSONFrom(in *jsontext.Decoder) error {
	if in.PeekKind() == '"' {
		return json.UnmarshalDecode(in, &n.literal)
	}
	type fields slackNode
	return json.UnmarshalDecode(in, (*fields)(n))
}

// UnmarshalJSON serves encoding/json.
func (n *slackNode) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, n) }

func (n *slackNode) text() string {
	if n == nil {
		return ""
	}
	return n.literal + n.Text.text()
}

// A slackLayout is what blocks come to on screen, and the limits they break.
type slackLayout struct {
	shown, markup []string
	buttons       []Button
	inputs        []slackNode
	fields        []bottest.FormField // one for each input
	breaches      []string
}

// slackLength counts UTF-16 units. Slack does not say what it counts, and this
// is the strictest of the likely readings.
func slackLength(s string) (n int) {
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func (l *slackLayout) within(what string, n, least, most int) {
	if n < least || n > most {
		l.breaches = append(l.breaches, fmt.Sprintf("%s: %d is outside %d to %d", what, n, least, most))
	}
}

func (l *slackLayout) require(holds bool, breach string) {
	if !holds {
		l.breaches = append(l.breaches, breach)
	}
}

// plain checks a text object that must be plain_text, and returns its text.
func (l *slackLayout) plain(what string, n *slackNode, most int) string {
	l.require(n != nil && n.Type == "plain_text", what+" is not plain_text")
	l.within(what, slackLength(n.text()), 1, most)
	return n.text()
}

func (l *slackLayout) optional(what string, n *slackNode, most int) string {
	if n == nil {
		return ""
	}
	return l.plain(what, n, most)
}

func (l *slackLayout) view(v *slackNode) {
	l.shown = append(l.shown, l.plain("modal title", v.Title, 24))
	l.optional("modal submit", v.Submit, 24)
	l.optional("modal close", v.Close, 24)
	l.within("private_metadata", slackLength(v.PrivateMetadata), 0, 3000)
	l.within("callback_id", slackLength(v.CallbackID), 0, 255)
	l.blocks(v.Blocks, 100)
	l.require(len(l.inputs) == 0 || v.Submit != nil, "a modal with an input has no submit")
}

func (l *slackLayout) blocks(blocks []slackNode, most int) {
	l.within("blocks", len(blocks), 0, most)
	ids := map[string]bool{}
	for _, b := range blocks {
		l.within("block_id", slackLength(b.BlockID), 0, 255)
		l.require(b.BlockID == "" || !ids[b.BlockID], "block_id is used twice")
		ids[b.BlockID] = true
		l.block(b)
	}
}

func (l *slackLayout) block(b slackNode) {
	switch b.Type {
	case "divider":
	case "header":
		l.shown = append(l.shown, l.plain("header", b.Text, 150))
	case "section":
		l.require(b.Text != nil || len(b.Fields) > 0, "a section is empty")
		l.within("section fields", len(b.Fields), 0, 10)
		for _, f := range b.Fields {
			l.within("section field", slackLength(f.text()), 1, 2000)
		}
		for _, part := range []*slackNode{b.Text, b.Accessory} {
			if part != nil {
				l.elements(b.BlockID, []slackNode{*part})
			}
		}
		l.elements(b.BlockID, b.Fields)
	case "context":
		l.within("context elements", len(b.Elements), 1, 10)
		l.elements(b.BlockID, b.Elements)
	case "actions":
		l.within("actions elements", len(b.Elements), 1, 25)
		l.elements(b.BlockID, b.Elements)
	case "rich_text":
		l.require(len(b.Elements) > 0, "rich_text is empty")
		l.elements(b.BlockID, b.Elements)
	case "input":
		l.input(b)
	default:
		l.require(false, "unknown block "+b.Type)
	}
}

func (l *slackLayout) elements(blockID string, elements []slackNode) {
	ids := map[string]bool{}
	for _, e := range elements {
		l.within("action_id", slackLength(e.ActionID), 0, 255)
		l.require(e.ActionID == "" || !ids[e.ActionID], "action_id is used twice in a block")
		ids[e.ActionID] = true
		switch e.Type {
		case "mrkdwn":
			l.markup = append(l.markup, slackAutoLink(e.text(), e.Verbatim))
			fallthrough
		case "plain_text", "text":
			l.within(e.Type, slackLength(e.text()), 1, 3000)
			l.shown = append(l.shown, e.text())
		case "rich_text_section", "rich_text_quote", "rich_text_preformatted":
			l.require(len(e.Elements) > 0, e.Type+" is empty")
			l.elements(blockID, e.Elements)
		case "button":
			l.button(blockID, e)
		default:
			l.require(false, "unknown element "+e.Type)
		}
	}
}

func (l *slackLayout) button(blockID string, e slackNode) {
	b := Button{Label: l.plain("button text", e.Text, 75), URL: e.URL, blockID: blockID, actionID: e.ActionID, value: e.Value}
	l.within("button value", slackLength(e.Value), 0, 2000)
	l.within("button url", slackLength(e.URL), 0, 3000)
	l.require(!strings.ContainsAny(e.URL, " \"<>\\^`{|}"), "button url is malformed")
	if dialog := e.Confirm; dialog != nil {
		l.plain("confirm title", dialog.Title, 100)
		l.plain("confirm button", dialog.Confirm, 30)
		l.plain("deny button", dialog.Deny, 30)
		b.Confirm = dialog.Text.text()
		l.within("confirm text", slackLength(b.Confirm), 1, 300)
	}
	l.buttons = append(l.buttons, b)
}

var slackBareMention = regexp.MustCompile(`@(here|channel|everyone)\b`)

// slackAutoLink makes bare mentions live, as Slack does unless told not to.
func slackAutoLink(text string, verbatim bool) string {
	if verbatim {
		return text
	}
	return slackBareMention.ReplaceAllString(text, "<!$1>")
}

func (l *slackLayout) breach() string { return strings.Join(l.breaches, "; ") }
