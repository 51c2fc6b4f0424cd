package discord

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// The gateway's close codes that call for more than a resume.
const (
	closeBadToken        = 4004
	closeBadSequence     = 4007
	closeSessionTimedOut = 4009
	closeBadShard        = 4010
	closeIntentRefused   = 4014
)

// A closeError is the code with which the gateway turned the bot away. The
// library hides the code of a later close, but a lasting reason comes up again
// at the next try.
type closeError int

func (e closeError) Error() string {
	return fmt.Sprintf("Discord closed the connection (%d)", int(e))
}

// hopeless returns what the operator must do, if err is one that Discord forbids
// reconnecting after.
func hopeless(err error) string {
	const badToken = "Discord refused discord.bot_token (%d): copy a new token from the Bot page of the developer portal, and restart"
	if refusal, ok := errors.AsType[*apiError](err); ok && refusal.status == http.StatusUnauthorized {
		return fmt.Sprintf(badToken, refusal.status)
	}
	switch code, _ := errors.AsType[closeError](err); {
	case code == closeBadToken:
		return fmt.Sprintf(badToken, int(code))
	case code >= closeBadShard && code <= closeIntentRefused:
		return fmt.Sprintf("Discord refused the bot's shard, version or intents (%d): give handoff an application of its own, update it, and restart", int(code))
	}
	return ""
}

// Discord resets a token that identifies 1000 times in a day. At this pace three
// replicas can fail all day long.
const (
	identifyEvery = 5 * time.Minute
	identifyBurst = 20
)

// An identifyBudget is a token bucket for new sessions, kept as the time at
// which it will be full again.
type identifyBudget struct{ full time.Time }

func (b *identifyBudget) spend(now time.Time) {
	if b.full.Before(now) {
		b.full = now
	}
	b.full = b.full.Add(identifyEvery)
}

// wait returns how long it is until the budget is no longer overdrawn.
func (b *identifyBudget) wait(now time.Time) time.Duration {
	if allowed := b.full.Add(-identifyBurst * identifyEvery); allowed.After(now) {
		return allowed.Sub(now)
	}
	return 0
}
