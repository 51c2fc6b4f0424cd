package discordtest

import (
	"encoding/json"

	"github.com/handoff/handoff/bots/bottest"
)

// Webhook reads a body as a Discord webhook does.
func Webhook(body []byte) bottest.WebhookMessage {
	var message discordBody
	if err := json.Unmarshal(body, &message); err != nil {
		return bottest.WebhookMessage{Violations: []string{err.Error()}}
	}
	m := Message{Unfurls: true}
	message.applyTo(&m)
	l := message.checkMessage()
	l.require(m.Content != "", "the message is empty")
	l.require(!m.Pings, "the message may ping")
	l.require(!m.Unfurls, "the message may unfurl")
	return bottest.WebhookMessage{Shown: m.Content, Markup: bottest.WebhookInert.ReplaceAllString(m.Content, ""), Violations: l}
}
