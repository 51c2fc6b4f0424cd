package slacktest

import (
	"encoding/json"
	"strings"

	"github.com/handoff/handoff/bots/bottest"
)

// Webhook reads a body as a Slack incoming webhook does.
func Webhook(body []byte) bottest.WebhookMessage {
	var message struct {
		Text        string      `json:"text"`
		Blocks      []slackNode `json:"blocks"`
		UnfurlLinks *bool       `json:"unfurl_links"`
		UnfurlMedia *bool       `json:"unfurl_media"`
	}
	if err := json.Unmarshal(body, &message); err != nil {
		return bottest.WebhookMessage{Violations: []string{err.Error()}}
	}
	var l slackLayout
	l.within("text", slackLength(message.Text), 1, 4000)
	l.blocks(message.Blocks, 50)
	for _, unfurl := range []*bool{message.UnfurlLinks, message.UnfurlMedia} {
		l.require(unfurl != nil && !*unfurl, "the message may unfurl")
	}
	// A mention is live even in code, unless it is escaped.
	l.require(!strings.Contains(message.Text, "<!") && !strings.Contains(message.Text, "<@"), "the notification pings")
	return bottest.WebhookMessage{
		Shown:      strings.Join(append(l.shown, webhookEntities.Replace(message.Text)), "\n"),
		Markup:     strings.Join(append(l.markup, bottest.WebhookInert.ReplaceAllString(message.Text, "")), "\n"),
		Violations: l.breaches,
	}
}

var (
	webhookEntities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)
