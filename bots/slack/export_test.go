package slack

import "time"

// Sure reports whether the bot is connected and has caught up.
func (b *Bot) Sure() bool { return b.listener.Sure() }

// ShortenCalls divides the time that a call to Slack may take. Call it before the bot is used.
func (b *Bot) ShortenCalls(by int) { b.http.Timeout /= time.Duration(by) }
