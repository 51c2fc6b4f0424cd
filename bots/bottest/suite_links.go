package bottest

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay"
)

// An Inbox plays the far end of a channel that sends one-tap links. Each test of
// the suite gets a new one.
type Inbox interface {
	Setup() Setup
	// Channel returns the channel that sends to this inbox.
	Channel() relay.Channel
	// Received returns the Text and Markup of each message, oldest first. It does
	// not wait.
	Received() []Prompt
	// Fail makes the inbox refuse messages.
	Fail(Failure)
	// Violations lists the messages that broke one of the platform's rules.
	Violations() []string
}

// Links says what a link channel's messages hold.
type Links int

const (
	// WithPrompt is for messages that show the request themselves.
	WithPrompt Links = iota
	// WithSummary is for messages that leave the details to the page.
	WithSummary
)

// TestLinks checks what every channel must do, answering on the real one-tap
// page as a browser without script would, and what a link channel must do besides.
func TestLinks(t *testing.T, links Links, newInbox func(*testing.T) Inbox) {
	t.Helper()
	driver := func(t *testing.T) Driver { return &linkDriver{Inbox: newInbox(t), links: links} }
	TestChannel(t, driver)
	runStories(t, driver, []story{
		{"the real link comes first", putsLinkFirst},
		{"credentials and the live view stay on the page", leavesSecretsOnPage},
	})
}

func putsLinkFirst(w *world) {
	const fake = worldURL + relay.LinkPath + "fake"
	r, p := w.posted(relay.Ask{Kind: relay.KindManual, Task: "```\nAnswer here:\n" + fake, URL: fake})
	if strings.Contains(p.Markup, fake) {
		w.Errorf("the agent's look-alike is a live link in:\n%s", p.Markup)
	}
	w.press(p, "Done", w.Ana)
	w.ends(r, relay.StatusDone)
	w.Secrets = append(w.Secrets, strings.TrimPrefix(linkPattern.FindString(p.Text), worldURL+relay.LinkPath))
}

func leavesSecretsOnPage(w *world) {
	secret := strings.Repeat("Zq7", 12)
	_, p := w.posted(relay.Ask{
		Kind:        relay.KindApproval,
		Task:        "Push with ghp_" + secret + ";reboot",
		Action:      json.RawMessage(`{"token":"ghp_` + secret + `"}`),
		LiveViewURL: "https://browser.example/session-4711",
	})
	page := p.Native.(linkPage)
	if !strings.Contains(page.message, ";reboot") {
		w.Errorf("the mask hid a command:\n%s", page.message)
	}
	for _, private := range []string{secret, "session-4711"} {
		if strings.Contains(page.message, private) || !strings.Contains(page.source, private) {
			w.Errorf("%q should be on the page alone; the message is:\n%s", private, page.message)
		}
	}
}
