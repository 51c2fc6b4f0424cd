package link

import (
	"slices"
	"strings"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
)

// keep puts what was entered back in its fields. Text is shown apart if its field has
// gone, or if somebody has edited that value since, as it would undo their edit.
func (p *page) keep(sent post) {
	for _, typed := range sent.typed() {
		_, in := p.field(typed.Name)
		switch {
		case in != nil && in.Stamp() == sent.values.Get(in.StampName()):
			in.Value, in.Picked = sent.values.Get(in.Name), sent.values[in.Name]
		case typed.Options == nil:
			p.Typed = append(p.Typed, sent.values.Get(typed.Name))
		}
	}
	if p.Prompt == nil && len(sent.unsent) > 0 {
		p.Unsent = "The agent was not sent what you typed."
	}
}

// taken is for a denial that counted, and left an edit or a code behind.
func (p *page) taken(sent post) {
	sent.own = nil
	if p.keep(sent); strings.TrimSpace(sent.input.Text) != "" {
		p.Unsent = "Only your note was sent to the agent."
	}
}

// hold asks what should become of an entry that the pressed button would not send.
func (p *page) hold(sent post, entry *choice) {
	p.keep(sent)
	c, in := p.field(entry.Inputs[slices.IndexFunc(entry.Inputs, sent.entered)].Name)
	if c == nil {
		p.Notice = "Nothing was sent, as this page has changed since you opened it. Read it as it stands."
		return
	}
	c.Open = true
	switch {
	case sent.input.Action == api.ActionDeny:
		p.Prompt.offerNote("Nothing was sent yet. Should the agent read what you entered?")
	case c.Note:
		in.Problem = "Nothing was approved, as an approval cannot carry a note or a condition. Deny with this note, or delete it and then approve."
	case c.sends == api.ActionEdit:
		in.Problem, c.Discard = "Nothing was approved yet, as you changed this value. Approve with the change, or discard it.", "Discard my changes"
	default:
		in.Problem, c.Discard = "Nothing was sent yet, as you typed this and then chose an option. Send this answer, or discard it and choose again.", "Discard this answer"
	}
}

// offerNote replaces Can't do it with a button that sends the unfinished answer as a
// note, and one that does not.
func (p *prompt) offerNote(question string) {
	p.Choices[len(p.Choices)-1] = &choice{Question: question, Buttons: []card.Button{card.CannotWithNote()}, Bare: new(card.CannotWithoutNote())}
}

// refuse puts the reason beside the field that was refused, or else at the top. One
// that is about the whole form goes beside the first field.
func (p *page) refuse(sent post, refusal *api.Error) {
	p.keep(sent)
	p.Notice = refusal.Message
	if sent.own == nil {
		return
	}
	at := min(max(refusal.Field-1, 0), len(sent.own.Inputs)-1)
	c, in := p.field(sent.own.Inputs[at].Name)
	if c == nil {
		return
	}
	c.Open = true
	if refusal.Code == api.InvalidArgument {
		p.Notice, in.Problem = "", refusal.Message
	}
	if sent.input.Action == api.ActionDeny && c.sends == api.ActionAnswer {
		p.Prompt.offerNote("")
	}
}

// field finds a field of the page by its name. Both results are nil if there is none.
func (p *page) field(name string) (*choice, *input) {
	if p.Prompt == nil {
		return nil, nil
	}
	for _, c := range p.Prompt.Choices {
		if i := slices.IndexFunc(c.Inputs, func(in input) bool { return in.Name == name }); i >= 0 {
			return c, &c.Inputs[i]
		}
	}
	return nil, nil
}
