package link

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
)

// A page is all that the template can show. Only Prompt holds the agent's words.
type page struct {
	Icon   string
	Title  string
	Text   string
	Notice string // what became of the reader's own answer
	// Typed is what the reader has just posted, where no field is left to hold it.
	Typed  []string
	Unsent string // says that a settled request's agent was not sent it
	Prompt *prompt
}

// A prompt is a pending request.
type prompt struct {
	Deadline   time.Time
	TimeLeft   string
	Facts      []card.Fact
	Parts      []card.Part
	Screenshot template.URL
	LiveView   card.Button
	Site       *url.URL
	Hint       string
	Options    string // the heading of the choices, if they are the agent's
	Choices    []*choice
	// Pinned choices stay at the foot of the screen. Those that need too much of it
	// follow the request, and a long one has a pinned link to them.
	Pinned, Long bool
	// EnterSends is set for a code, which is whole once it is typed.
	EnterSends bool
}

func newPage(m api.Message, now time.Time) page {
	c := card.NewPage(m)
	if m.Request.Status != api.StatusPending {
		// A link outlives its request in mailboxes and browser histories.
		return page{Icon: c.Icon, Title: c.Outcome, Text: c.Title + ". " + whatWasApproved(m.Request) + "You can close this page."}
	}

	p := &prompt{
		Deadline: c.Deadline,
		TimeLeft: timeLeft(c.Deadline.Sub(now)),
		Facts:    c.Facts,
		Parts:    c.Parts,
		Site:     c.Site,
		Hint:     c.Hint,
		Options:  c.Options,
		Choices:  newChoices(c),
		Pinned:   c.Options == "",
		Long:     c.Long,
	}
	if len(m.Screenshot) > 0 {
		p.Screenshot = template.URL("data:" + http.DetectContentType(m.Screenshot) + ";base64," + base64.StdEncoding.EncodeToString(m.Screenshot))
	}
	if view, ok := c.Button(card.LiveView); ok {
		view.URL = m.Request.LiveViewURL // the card leaves out one too long for a chat button
		p.LiveView = view
	}
	for _, choice := range p.Choices {
		if choice.Submit != nil && choice.Fold == "" {
			p.Pinned, p.Hint = false, "" // the field has the same warning
		}
		p.EnterSends = p.EnterSends || choice.sends == api.ActionCode
	}
	drawn := page{Icon: c.Icon, Title: c.Title, Prompt: p}
	if m.Voted {
		drawn.Notice, p.Hint = c.Hint, ""
	}
	return drawn
}

// whatWasApproved is a sentence and a space, for an approval that people could edit.
func whatWasApproved(r api.Request) string {
	switch {
	case r.Status != api.StatusApproved || len(r.Editable) == 0:
		return ""
	case slices.ContainsFunc(r.Editable, func(e api.Editable) bool { return e.Was != nil }):
		return "The action was approved as edited by " + strings.Join(r.Editors, ", ") + ". "
	default:
		return "The action was approved exactly as the agent sent it. "
	}
}

// timeLeft rounds down, so that it never promises time that is not there.
func timeLeft(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= 2*day:
		return fmt.Sprintf("%d days", d/day)
	case d >= 2*time.Hour:
		return fmt.Sprintf("%d hours", d/time.Hour)
	case d >= 2*time.Minute:
		return fmt.Sprintf("%d minutes", d/time.Minute)
	default:
		return "under 2 minutes"
	}
}

func deadLink(reason string) page {
	return page{Icon: "🔗", Title: "Nothing to answer here", Text: reason}
}

func outage(answering bool) page {
	p := page{Icon: "⏳", Title: "Please try again", Text: "The relay cannot reach its database just now. Reload this page in a moment."}
	if answering {
		p.Text = "The relay cannot reach its database just now, so your answer may not have been kept. Reload this page in a moment to send it again."
	}
	return p
}

func busy() page {
	return unchanged("The relay is receiving too many long answers. Reload this page in a moment to send yours again.")
}

func fromAnotherSite() page {
	return unchanged("That answer came from another site. Open the link itself, and answer there.")
}

func tooLong() page {
	return unchanged(fmt.Sprintf("That was far too long. Go back, and shorten it to %d characters.", api.MaxText))
}

func notAnAnswer() page {
	return unchanged("That was not an answer. Open the link again, and use its buttons.")
}

func unchanged(reason string) page {
	return page{Icon: "🚫", Title: "Nothing was changed", Text: reason}
}
