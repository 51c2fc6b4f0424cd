package link

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

// A page is all that the template can show. Only Prompt holds the agent's words.
type page struct {
	Icon   string
	Title  string
	Text   string
	Notice string // what became of the reader's own answer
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
	Hint       string
	Choices    []choice
}

// A choice is a button in a form of its own, so that Enter in one's field can
// never press another.
type choice struct {
	card.Button
	Inputs  []input // the fields of the button's form
	Refused bool    // one of them has a problem
}

// An input is a form's field as it stands on the page.
type input struct {
	card.Field
	ID      string // unique on the page
	Value   string // the initial value, or what was entered before a refusal
	Problem string
}

func newChoice(b card.Button) choice {
	c := choice{Button: b}
	if b.Form != nil {
		for _, field := range b.Form.Fields {
			c.Inputs = append(c.Inputs, input{Field: field, ID: b.ID + "-" + field.Name, Value: field.Initial})
		}
	}
	return c
}

// refuse gives back what was entered, with the reason beside the named field.
func (c *choice) refuse(values card.Values, field, reason string) {
	for i := range c.Inputs {
		in := &c.Inputs[i]
		if in.Type != card.OneTimeCode {
			in.Value = values.Get(in.Name)
		}
		if in.Name == field {
			in.Problem, c.Refused = reason, true
		}
	}
}

func newPage(m relay.Message, now time.Time) page {
	// However the link was sent, its holder may answer, and so may see it all.
	m.Shared = false
	c := card.NewUnmasked(m)
	if m.Request.Status != relay.StatusPending {
		// A link outlives its request in mailboxes and browser histories.
		return page{Icon: c.Icon, Title: c.Outcome, Text: c.Title + ". You can close this page."}
	}

	p := &prompt{
		Deadline: c.Deadline,
		TimeLeft: timeLeft(c.Deadline.Sub(now)),
		Facts:    c.Facts,
		Parts:    c.Parts,
		Hint:     c.Hint,
	}
	if len(m.Screenshot) > 0 {
		p.Screenshot = template.URL("data:" + http.DetectContentType(m.Screenshot) + ";base64," + base64.StdEncoding.EncodeToString(m.Screenshot))
	}
	if view, ok := c.Button(card.LiveView); ok {
		view.URL = m.Request.LiveViewURL // the card leaves out one too long for a chat button
		p.LiveView = view
	}
	for _, b := range c.Buttons {
		p.Choices = append(p.Choices, newChoice(b))
		if b.Form != nil {
			p.Hint = "" // the field has the same warning
		}
	}
	return page{Icon: c.Icon, Title: c.Title, Prompt: p}
}

// refuse puts the reason beside the field that was refused, or else at the top.
func (p *page) refuse(buttonID string, values card.Values, field, reason string) {
	if p.Prompt != nil {
		for i := range p.Prompt.Choices {
			if c := &p.Prompt.Choices[i]; c.ID == buttonID {
				if c.refuse(values, field, reason); c.Refused {
					return
				}
			}
		}
	}
	p.Notice = reason
}

// thankVoter explains why a request is still pending after an approval.
func (p *page) thankVoter(r relay.Request) {
	if p.Prompt != nil && len(r.Approvals) > 0 {
		p.Notice = fmt.Sprintf("Your approval is counted. The request needs %d more from somebody else.", r.ApprovalsNeeded-len(r.Approvals))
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
	return unchanged(fmt.Sprintf("That was far too long. Go back, and shorten it to %d characters.", relay.MaxText))
}

func notAnAnswer() page {
	return unchanged("That was not an answer. Open the link again, and use its buttons.")
}

func unchanged(reason string) page {
	return page{Icon: "🚫", Title: "Nothing was changed", Text: reason}
}
