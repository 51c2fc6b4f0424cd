package email

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/internal/channeltest"
	"github.com/handoff/handoff/relay/api"
)

func TestSharedSuite(t *testing.T) {
	t.Parallel()
	for name, read := range map[string]func(received) channeltest.Prompt{"text": readText, "HTML": readHTML} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			channeltest.TestLinks(t, channeltest.WithPrompt, func(t *testing.T) channeltest.Inbox {
				s := startServer(t, offer{startTLS: true, mechanism: "PLAIN"})
				return inbox{s, s.channel(t, "smtp://"+login+remote), read}
			})
		})
	}
}

var (
	tags = regexp.MustCompile(`<[^>]*>`)
	// Mail clients make links of these, in either alternative.
	urls = regexp.MustCompile(`\w+://[^\s"<]+`)
	// What a client interprets of HTML.
	tagsAndURLs = regexp.MustCompile(tags.String() + "|" + urls.String())
)

func readText(m received) channeltest.Prompt {
	return channeltest.Prompt{Text: m.text, Markup: found(urls, m.text)}
}

func readHTML(m received) channeltest.Prompt {
	return channeltest.Prompt{Text: html.UnescapeString(tags.ReplaceAllString(m.html, " ")), Markup: found(tagsAndURLs, m.html)}
}

func found(pattern *regexp.Regexp, text string) string {
	return strings.Join(pattern.FindAllString(text, -1), "\n")
}

type inbox struct {
	server  *server
	channel *Channel
	read    func(received) channeltest.Prompt
}

func (i inbox) Setup() channeltest.Setup {
	return channeltest.Setup{
		Target: api.Target{Via: "email", Address: mailbox, Person: "ana", Link: true},
		Ana:    mailbox, Secrets: []string{mailbox, "hush"},
	}
}

func (i inbox) Channel() api.Channel { return i.channel }

func (i inbox) Received() (prompts []channeltest.Prompt) {
	mails, _ := i.server.state()
	for _, m := range mails {
		prompts = append(prompts, i.read(m))
	}
	return prompts
}

func (i inbox) Fail(failure channeltest.Failure) {
	if failure == channeltest.FailOnce {
		i.server.refuse(451)
	} else {
		i.server.refuse(550)
	}
}

func (i inbox) Violations() (violations []string) {
	mails, _ := i.server.state()
	for _, m := range mails {
		if len(m.html) > 100_000 {
			violations = append(violations, "Gmail would clip the mail")
		}
	}
	return violations
}
