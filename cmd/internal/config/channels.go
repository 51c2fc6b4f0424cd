package config

import (
	"context"
	"log/slog"
	"slices"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// channelTypes lists the channels on which a person has an id, in the order in
// which routes use them. The config, serve and doctor all work from this table.
// Webhooks and the console are not in it: they have no settings and no ids.
func channelTypes() []ChannelType {
	return []ChannelType{slackType(), discordType(), emailType()}
}

// A ChannelType is what the commands know about one platform.
type ChannelType struct {
	// Via names its section of the config, and its ids under people.
	Via   string
	Title string
	// SendsLinks is true if the platform cannot tell who answers, so that each
	// person gets a link. Otherwise the channel is a bot.
	SendsLinks bool
	// SendFix says what to check when a message to a person fails with no advice of its own.
	SendFix func(person string) string

	// required names the settings without which read returns nil.
	required string
	// variables are those that its section of the shipped config.yaml reads.
	variables []string
	read      func(section value) Provider
	checkID   func(id value)
}

// A Provider is a channel's checked settings.
type Provider interface {
	// New makes the channel, and does not connect yet. A bot must also have the
	// methods Run and State, by which serve keeps it connected.
	New(desk *relay.Desk, log *slog.Logger) (api.Channel, error)
	// Diagnose checks the settings against the platform, and sends no message. It
	// gets the targets of all routes, and people's ids on this channel by name.
	Diagnose(ctx context.Context, targets []api.Target, ids map[string]string) []api.Finding
}

// A Channel is a channel that the config sets up.
type Channel struct {
	ChannelType
	Provider
}

// Channel returns the named channel, if it is set up.
func (c *Config) Channel(via string) (Channel, bool) {
	i := slices.IndexFunc(c.Channels, func(channel Channel) bool { return channel.Via == via })
	if i < 0 {
		return Channel{}, false
	}
	return c.Channels[i], true
}

func (c *Config) readChannels(root value) {
	for _, t := range channelTypes() {
		if provider := t.read(root.get(t.Via)); provider != nil {
			c.Channels = append(c.Channels, Channel{t, provider})
		}
	}
}

func channelNames() (names []string) {
	for _, t := range channelTypes() {
		names = append(names, t.Via)
	}
	return names
}

// directMessageFix is a bot's SendFix.
func directMessageFix(via string) func(person string) string {
	return func(person string) string {
		return "check people." + person + "." + via + ", and that the bot may send them direct messages"
	}
}
