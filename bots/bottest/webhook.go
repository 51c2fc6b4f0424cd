package bottest

import "regexp"

var (
	// WebhookInert matches what neither platform interprets: code blocks and spans.
	WebhookInert = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
)

// A WebhookMessage is what a platform makes of a body sent to an incoming webhook.
type WebhookMessage struct {
	Shown      string   // all that a reader sees
	Markup     string   // the part of it that the platform interprets
	Violations []string // the limits and rules that the body breaks
}
