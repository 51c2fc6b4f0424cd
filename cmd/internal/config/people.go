package config

import (
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/handoff/handoff/relay"
)

var (
	plainName      = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN ._@'+-]*$`) // a bounded repeat of these classes takes 5 ms to compile
	slackUserID    = regexp.MustCompile(`^[UW][A-Z0-9]{2,}$`)
	slackChannelID = regexp.MustCompile(`^[CG][A-Z0-9]{2,}$`)
	discordUserID  = regexp.MustCompile(`^[1-9]\d{16,19}$`)
)

// personalChannels are those on which a person has an address of their own.
func personalChannels() []string { return []string{ViaSlack, ViaDiscord, ViaEmail} }

// names lists the keys of a section whose keys the operator chooses.
func names(v value, example string) []string {
	return slices.DeleteFunc(v.keys(example), func(name string) bool {
		if plainName.MatchString(name) && utf8.RuneCountInString(name) <= 64 {
			return false
		}
		v.line = v.get(name).line
		v.fail("%s cannot be a name; use up to 64 letters, digits, spaces, dots, hyphens and underscores", quote(name))
		return true
	})
}

func readPeople(v value) map[string]relay.Person {
	// An answer through a link that is nobody's own is recorded under these.
	reserved := []string{ViaConsole, ViaWebhook, "notify_email", "notify_webhook"}
	people := map[string]relay.Person{}
	owners := map[relay.User]string{}
	for _, name := range names(v, "ana") {
		ids := v.get(name).section(personalChannels()...)
		if slices.Contains(reserved, strings.ToLower(name)) {
			ids.fail("this name is reserved for answers that come through a shared link; choose another")
		}
		people[name] = relay.Person{}
		for _, via := range personalChannels() {
			id := ids.get(via)
			if id.string() == "" {
				continue
			}
			checkID(id, via)
			user := relay.User{Via: via, ID: strings.ToLower(id.text)}
			if owner, taken := owners[user]; taken {
				id.fail("%s has the same id, on line %d, so one person could vote twice; give each id to one name", owner, v.get(owner).get(via).line)
			}
			owners[user] = name
			people[name][via] = id.text
		}
	}
	return people
}

func checkID(id value, via string) {
	switch via {
	case ViaSlack:
		if !slackUserID.MatchString(id.text) {
			id.fail("%s is not a Slack member id, such as U012AB3CD; open the person's profile and choose Copy member ID", quote(id.text))
		}
	case ViaDiscord:
		if !discordUserID.MatchString(id.text) {
			id.fail("%s is not a Discord user id of 17 to 20 digits; turn on Developer Mode, right-click the person and choose Copy User ID", quote(id.text))
		}
	case ViaEmail:
		if address, err := mail.ParseAddress(id.text); err != nil || address.Address != id.text {
			id.fail("%s is not one bare email address; write it like ana@example.com", quote(id.text))
		}
	}
}
