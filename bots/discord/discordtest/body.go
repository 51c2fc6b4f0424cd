package discordtest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

// discordLinkURL wants a top-level domain or an IPv4 address.
var discordLinkURL = regexp.MustCompile(`^https?://([^/?#\s]+\.[A-Za-z]{2,}|\d+(\.\d+){3})(:\d+)?([/?#]\S*)?$`)

// A discordBody is a message, an edit or a modal, as the bot sends it.
type discordBody struct {
	Content         *string            `json:"content"`
	Components      []discordComponent `json:"components"`
	Flags           *int               `json:"flags"`
	Nonce           string             `json:"nonce"`
	EnforceNonce    bool               `json:"enforce_nonce"`
	Reference       *discordReference  `json:"message_reference"`
	Attachments     []File             `json:"attachments"`
	AllowedMentions *struct {
		Parse []string `json:"parse"`
		Users []string `json:"users"`
	} `json:"allowed_mentions"`
	Title    string `json:"title"`
	CustomID string `json:"custom_id"`

	files []File
}

// applyTo changes what the body names and, like Discord, leaves the rest.
func (b discordBody) applyTo(m *Message) {
	if b.Content != nil {
		m.Content = strings.TrimSpace(*b.Content)
		m.Pings = b.AllowedMentions == nil || len(b.AllowedMentions.Parse) > 0
		if b.AllowedMentions != nil {
			m.Mentions = slices.DeleteFunc(b.AllowedMentions.Users, func(id string) bool { return !strings.Contains(m.Content, "<@"+id+">") })
		}
	}
	if b.Flags != nil {
		m.Unfurls = *b.Flags&discordSuppressEmbeds == 0
	}
	// Uploads are added to the files that are listed or, with no list, to all.
	m.Files = append(slices.DeleteFunc(slices.Clone(m.Files), func(old File) bool {
		return b.Attachments != nil && !slices.ContainsFunc(b.Attachments, func(kept File) bool { return kept.ID == old.ID })
	}), b.files...)
	if b.Components != nil {
		m.Buttons = nil
	}
	for _, row := range b.Components {
		for _, c := range row.Components {
			m.Buttons = append(m.Buttons, Button{Label: c.Label, CustomID: c.CustomID, URL: c.URL})
		}
	}
}

// discordLimits collects the limits that a body breaks.
type discordLimits []string

func (l *discordLimits) count(what string, n, least, most int) {
	if n < least || n > most {
		*l = append(*l, fmt.Sprintf("%s is %d, outside %d to %d", what, n, least, most))
	}
}

// length counts UTF-16 units, the stricter reading of Discord's "characters".
func (l *discordLimits) length(what, s string, least, most int) {
	l.count("the length of "+what, len(utf16.Encode([]rune(strings.TrimSpace(s)))), least, most)
}

func (l *discordLimits) require(ok bool, rule string) {
	if !ok {
		*l = append(*l, rule)
	}
}

func (b discordBody) checkMessage() (l discordLimits) {
	if b.Content != nil {
		l.length("content", *b.Content, 1, 2000)
	}
	l.length("nonce", b.Nonce, 0, 25)
	l.count("the number of files", len(b.files), 0, 10)
	for _, file := range b.files {
		l.count("the size of a file", len(file.Content), 1, 10<<20)
	}
	l.count("the number of rows", len(b.Components), 0, 5)
	var ids []string
	for _, row := range b.Components {
		l.require(row.Type == discordRow, "a component is outside a row")
		l.count("the number of buttons in a row", len(row.Components), 1, 5)
		for _, c := range row.Components {
			l.require(c.Type == discordButton, "a message's component is not a button")
			l.count("a button's style", c.Style, 1, discordLinkStyle)
			l.length("a button's label", c.Label, 1, 80)
			if c.Style == discordLinkStyle {
				l.length("a button's url", c.URL, 1, 512)
				l.require(discordLinkURL.MatchString(c.URL), "a button's url is not well formed")
				l.require(c.CustomID == "", "a link button has a custom_id")
				continue
			}
			l.length("a custom_id", c.CustomID, 1, 100)
			l.require(c.URL == "", "a button that is no link has a url")
			l.require(!slices.Contains(ids, c.CustomID), "a custom_id is repeated")
			ids = append(ids, c.CustomID)
		}
	}
	return l
}
