package slack

// Sure reports whether the bot is connected and has caught up.
func (b *Bot) Sure() bool { return b.listener.Sure() }
