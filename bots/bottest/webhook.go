package bottest

import (
	"encoding/json"
	"regexp"
	"strings"
)

var (
	// webhookInert matches what neither platform interprets: code blocks and spans.
	webhookInert    = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	webhookEntities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
)

// A WebhookMessage is what a platform makes of a body sent to an incoming webhook.
type WebhookMessage struct {
	Shown      string   // all that a reader sees
	Markup     string   // the part of it that the platform interprets
	Violations []string // the limits and rules that the body breaks
}

// SlackWebhook reads a body as a Slack incoming webhook does.
func SlackWebhook(body []byte) WebhookMessage {
	var message struct {
		Text        string      `json:"text"`
		Blocks      []slackNode `json:"blocks"`
		UnfurlLinks *bool       `json:"unfurl_links"`
		UnfurlMedia *bool       `json:"unfurl_media"`
	}
	if err := json.Unmarshal(body, &message); err != nil {
		return WebhookMessage{Violations: []string{err.Error()}}
	}
	var l slackLayout
	l.within("text", slackLength(message.Text), 1, 4000)
	l.blocks(message.Blocks, 50)
	for _, unfurl := range []*bool{message.UnfurlLinks, message.UnfurlMedia} {
		l.require(unfurl != nil && !*unfurl, "the message may unfurl")
	}
	// A mention is live even in code, unless it is escaped.
	l.require(!strings.Contains(message.Text, "<!") && !strings.Contains(message.Text, "<@"), "the notification pings")
	return WebhookMessage{
		Shown:      strings.Join(append(l.shown, webhookEntities.Replace(message.Text)), "\n"),
		Markup:     strings.Join(append(l.markup, webhookInert.ReplaceAllString(message.Text, "")), "\n"),
		Violations: l.breaches,
	}
}

// DiscordWebhook reads a body as a Discord webhook does.
func DiscordWebhook(body []byte) WebhookMessage {
	var message discordBody
	if err := json.Unmarshal(body, &message); err != nil {
		return WebhookMessage{Violations: []string{err.Error()}}
	}
	m := DiscordMessage{Unfurls: true}
	message.applyTo(&m)
	l := message.checkMessage()
	l.require(m.Content != "", "the message is empty")
	l.require(!m.Pings, "the message may ping")
	l.require(!m.Unfurls, "the message may unfurl")
	return WebhookMessage{Shown: m.Content, Markup: webhookInert.ReplaceAllString(m.Content, ""), Violations: l}
}
