package bottest

import (
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// DiscordBotToken is the only bot token that a [Discord] accepts.
const DiscordBotToken = "discord-stand-in-token"

const (
	discordBotID = "900000000000000001"
	discordEpoch = 1420070400000 // in Unix milliseconds
)

// Discord stands in for Discord's REST API and gateway on a loopback port. It
// enforces the documented limits and, as Discord does, sends each event to every
// session of the bot. User ids are any strings of digits.
type Discord struct {
	server *httptest.Server
	closed chan struct{}

	mu              sync.Mutex
	changed         chan struct{} // closed and replaced at each change, for whoever waits
	lastID          int64
	skew            time.Duration
	dms             map[string]*discordDM // by user id
	channels        map[string]*discordDM // by channel id
	messages        map[string]*DiscordMessage
	nonces          map[string]*DiscordMessage
	interactions    map[string]*discordInteraction // by token
	sessions        map[string]*discordSession
	sockets         map[*discordSocket]bool
	faults          []*DiscordFault
	logins          []DiscordLogin
	heartbeat       time.Duration
	account         DiscordAccount
	identifies      int
	resumes         int
	resumeHostTried bool
	calls           []DiscordCall
	violations      []string
	repeat          func() // dispatches the last thing that a person did
}

type discordDM struct {
	id       string
	closed   bool
	messages []*DiscordMessage // oldest first
	changes  []*DiscordMessage // each post and edit, in order
}

// A DiscordMessage is a message as a person sees it.
type DiscordMessage struct {
	ID        string
	ChannelID string
	AuthorID  string
	Content   string
	Buttons   []DiscordButton
	Files     []DiscordFile
	Mentions  []string // the users whom the bot chose to ping
	ReplyTo   string   // the id of the message that it replies to
	Private   bool     // only the person who clicked can see it
	Pings     bool     // every mention in Content is live
	Unfurls   bool     // links in Content get previews

	editedAt time.Time
	parent   *DiscordMessage
}

// A DiscordButton has either a CustomID or a URL.
type DiscordButton struct {
	Label    string
	CustomID string
	URL      string
}

// A DiscordFile is an attachment. Each upload gets a new ID.
type DiscordFile struct {
	ID      string `json:"id"`
	Name    string `json:"filename"`
	Content string `json:"-"`
}

// File returns the content of the attachment with that name, if there is one.
func (m DiscordMessage) File(name string) string {
	for _, file := range m.Files {
		if file.Name == name {
			return file.Content
		}
	}
	return ""
}

// FromBot reports whether the bot wrote m.
func (m DiscordMessage) FromBot() bool { return m.AuthorID == discordBotID }

// NewDiscord starts a stand-in, which the caller must close.
func NewDiscord() *Discord {
	d := &Discord{
		closed:       make(chan struct{}),
		changed:      make(chan struct{}),
		dms:          map[string]*discordDM{},
		channels:     map[string]*discordDM{},
		messages:     map[string]*DiscordMessage{},
		nonces:       map[string]*DiscordMessage{},
		interactions: map[string]*discordInteraction{},
		sessions:     map[string]*discordSession{},
		sockets:      map[*discordSocket]bool{},
		heartbeat:    41250 * time.Millisecond,
		account:      DiscordAccount{SessionsLeft: 1000},
	}
	d.server = httptest.NewServer(d.routes())
	return d
}

// APIURL is what a bot takes in place of https://discord.com/api.
func (d *Discord) APIURL() string { return d.server.URL + "/api" }

// Close ends every connection and stops the stand-in.
func (d *Discord) Close() {
	close(d.closed)
	d.Disconnect(DiscordDrop)
	d.server.Close()
}

// Violations lists the calls and frames that broke one of Discord's rules.
func (d *Discord) Violations() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Clone(d.violations)
}

// Messages returns a user's DM with the bot, oldest first.
func (d *Discord) Messages(user string) []DiscordMessage {
	d.mu.Lock()
	defer d.mu.Unlock()
	var messages []DiscordMessage
	for _, m := range d.dm(user).messages {
		messages = append(messages, *m)
	}
	return messages
}

// Await returns a message in a user's DM as soon as one matches, whether it is
// there already, posted later or edited to match. Match must not call d.
func (d *Discord) Await(ctx context.Context, user string, match func(DiscordMessage) bool) (DiscordMessage, error) {
	var found DiscordMessage
	seen := 0
	err := d.await(ctx, "a matching message", func() bool {
		changes := d.dm(user).changes
		for _, m := range slices.Backward(changes[seen:]) {
			if match(*m) {
				found = *m
				return true
			}
		}
		seen = len(changes)
		return false
	})
	return found, err
}

// Prompt awaits a message to user that holds text and has buttons.
func (d *Discord) Prompt(ctx context.Context, user, text string) (DiscordMessage, error) {
	return d.Await(ctx, user, func(m DiscordMessage) bool {
		return len(m.Buttons) > 0 && strings.Contains(m.Content, text)
	})
}

// Type sends the bot a DM, whether or not it is connected, and returns the new
// message's id. replyTo is the id of the message that it replies to, or empty.
func (d *Discord) Type(user, text, replyTo string) string {
	return d.TypeWithFile(user, text, replyTo, "")
}

// BotID returns the bot's user id.
func (d *Discord) BotID() string { return discordBotID }

// TypeWithFile is [Discord.Type] with a file of that name, unless it is empty.
func (d *Discord) TypeWithFile(user, text, replyTo, file string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	m := &DiscordMessage{AuthorID: user, Content: text, ReplyTo: replyTo, parent: d.messages[replyTo]}
	if file != "" {
		m.Files = []DiscordFile{{ID: "1", Name: file}}
	}
	d.publish(d.dm(user), m)
	d.repeat = func() { d.dispatch("MESSAGE_CREATE", m.wire()) }
	return m.ID
}

// Edit changes the text of the last message that user typed.
func (d *Discord) Edit(user, text string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, m := range slices.Backward(d.dm(user).messages) {
		if m.AuthorID == user {
			m.Content, m.editedAt = text, d.now()
			d.repeat = func() { d.dispatch("MESSAGE_UPDATE", m.wire()) }
			d.repeat()
			return
		}
	}
}

// ForgetNonces lets a repeated post make a second message, as it does after a few minutes.
func (d *Discord) ForgetNonces() {
	d.mu.Lock()
	defer d.mu.Unlock()
	clear(d.nonces)
}

// Redeliver sends the last click, submission or typed message again.
func (d *Discord) Redeliver() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.repeat != nil {
		d.repeat()
	}
}

// await waits for done, which runs under the lock.
func (d *Discord) await(ctx context.Context, what string, done func() bool) error {
	for {
		d.mu.Lock()
		ok, changed := done(), d.changed
		d.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("waiting on Discord for %s: %w", what, ctx.Err())
		}
	}
}

// The methods below need the lock.

func (d *Discord) notify() {
	close(d.changed)
	d.changed = make(chan struct{})
}

func (d *Discord) now() time.Time { return time.Now().Add(d.skew) }

// snowflake returns a new id, which like Discord's tells the time.
func (d *Discord) snowflake() string {
	d.lastID = max(d.lastID+1, (d.now().UnixMilli()-discordEpoch)<<22)
	return strconv.FormatInt(d.lastID, 10)
}

func (d *Discord) dm(user string) *discordDM {
	if d.dms[user] == nil {
		dm := &discordDM{id: d.snowflake()}
		d.dms[user], d.channels[dm.id] = dm, dm
	}
	return d.dms[user]
}

func (d *Discord) publish(dm *discordDM, m *DiscordMessage) {
	m.ID, m.ChannelID = d.snowflake(), dm.id
	d.messages[m.ID] = m
	dm.messages = append(dm.messages, m)
	d.touch(m)
	d.dispatch("MESSAGE_CREATE", m.wire())
}

func (d *Discord) touch(m *DiscordMessage) {
	dm := d.channels[m.ChannelID]
	dm.changes = append(dm.changes, m)
	d.notify()
}
