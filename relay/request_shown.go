package relay

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/text/secrets"
)

// request returns a stored request as the route's people see it.
func (r *Relay) request(rec *record) (api.Request, error) {
	request, err := r.maskedRequest(rec, new(secrets.Masker))
	if rec.pending() && rec.kind().OpensURL() {
		request.URL = rec.URL
	}
	return request, err
}

// maskedRequest is the one place where a request's text is masked for people, so that
// no channel holds a credential. It takes time for a large input: call it outside a transaction.
func (r *Relay) maskedRequest(rec *record, m *secrets.Masker) (api.Request, error) {
	if rec.stateOnly {
		return api.Request{}, errors.New("a request cannot be shown without its content")
	}
	fields, err := rec.fields()
	if err != nil {
		return api.Request{}, err
	}
	editable := rec.editable(m) // first, so that its masks are those that an edit is read with
	liveView, err := r.box.Open(rec.LiveViewURL, rec.ID)
	request := api.Request{
		ID:              rec.ID,
		Agent:           rec.KeyName,
		Kind:            rec.kind(),
		Status:          rec.status(),
		CancelReason:    rec.cancelReason(),
		Version:         rec.Version,
		CreatedAt:       rec.CreatedAt.UTC(),
		ExpiresAt:       rec.ExpiresAt.UTC(),
		Task:            rec.Task,
		URL:             rec.URL,
		Site:            rec.Site,
		Context:         api.RawJSON(rec.Context),
		Action:          api.RawJSON(rec.Action),
		Options:         rec.Options,
		Fields:          fields,
		AllowOther:      rec.AllowOther,
		MultiSelect:     rec.MultiSelect,
		LiveViewURL:     liveView,
		Tool:            rec.toolUse(),
		Review:          rec.review(),
		Origin:          decodeStored[api.Origin](rec.ToolOrigin),
		Project:         rec.ToolProject,
		RequestedBy:     cmp.Or(rec.Requester, rec.RequestedBy),
		Editable:        editable,
		Edits:           rec.Edits,
		Editors:         rec.Editors,
		HasScreenshot:   rec.HasScreenshot,
		AnotherTry:      rec.AnotherTry,
		Discuss:         rec.Discuss,
		Escalated:       len(rec.Routes) > 1,
		Approvals:       rec.Approvers,
		ApprovalsNeeded: rec.ApprovalsNeeded,
		AnsweredBy:      rec.AnsweredBy,
		AnsweredVia:     rec.AnsweredVia,
		AnsweredAt:      rec.AnsweredAt.UTC(),
		Note:            rec.Note,
		Answer:          rec.Answer,
		Answers:         api.RawJSON(rec.Answers),
		PausedBy:        rec.PausedBy,
	}
	if g := rec.grant; g != nil {
		request.Grant = &api.Grant{WholeTool: g.WholeTool, Similar: g.Needs != "", Until: g.EndsAt.UTC(), Active: g.EndsAt > r.now(), RevokedBy: g.RevokedBy}
	}
	maskRequest(&request, m)
	return request, err
}

// maskParts masks the parts of a call as m has masked them in its input.
func maskParts(m *secrets.Masker, maskedInput []byte, parts []api.ReviewPart) []api.ReviewPart {
	var command string
	if value, err := edit.Get(maskedInput, "command"); err == nil {
		command = value.Text()
	}
	excerpt := m.Excerpts(command)
	return mapped(parts, func(p api.ReviewPart) api.ReviewPart {
		return api.ReviewPart{Why: m.Text(p.Why), Text: excerpt(p.Text)}
	})
}

// maskAnswers also masks an answer whose field's label says that it is a credential.
func maskAnswers(m *secrets.Masker, raw json.RawMessage, fields []api.Field) json.RawMessage {
	var answers map[string]json.RawMessage
	if json.Unmarshal(raw, &answers) != nil {
		return nil // there are none
	}
	for _, f := range fields {
		var text string
		if json.Unmarshal(answers[f.Name], &text) == nil {
			answers[f.Name], _ = json.Marshal(m.Entered(f.Label, text)) // a string always encodes
		}
	}
	raw, _ = json.Marshal(answers)
	return m.JSON(raw)
}

func maskTexts(m *secrets.Masker, texts ...*string) {
	for _, text := range texts {
		*text = m.Text(*text)
	}
}

func maskJSON(m *secrets.Masker, raw json.RawMessage) json.RawMessage {
	if raw == nil {
		return nil
	}
	return m.JSON(raw)
}

func mapped[T any](list []T, change func(T) T) (changed []T) {
	for _, item := range list {
		changed = append(changed, change(item))
	}
	return changed
}

// maskToolUse replaces each text that an agent or a person wrote. It changes no slice, as the
// record that they come from may be shared.
func maskRequest(r *api.Request, m *secrets.Masker) {
	if r.Tool != nil {
		maskToolUse(r.Tool, m)
		r.Review.Parts = maskParts(m, r.Tool.Input, r.Review.Parts)
		r.Review.Needs = mapped(r.Review.Needs, m.Text)
	}
	r.Action, r.Context = maskJSON(m, r.Action), maskJSON(m, r.Context)
	maskTexts(m, &r.Task, &r.URL, &r.RequestedBy, &r.Project, &r.Origin.Host, &r.Origin.Branch, &r.Origin.Session, &r.Origin.Subagent)
	r.Options = mapped(r.Options, m.Text)
	r.Answers = maskAnswers(m, r.Answers, r.Fields)
	r.Fields = mapped(r.Fields, func(f api.Field) api.Field {
		maskTexts(m, &f.Name, &f.Label)
		f.Options = mapped(f.Options, m.Text)
		return f
	})
	maskTexts(m, &r.Note, &r.Answer)
}

func maskToolUse(use *api.ToolUse, m *secrets.Masker) {
	use.Input = maskJSON(m, use.Input)
	maskTexts(m, &use.Name, &use.Cwd, &use.Project)
	use.Paths = mapped(use.Paths, m.Text)
	use.Links = mapped(use.Links, func(l api.Link) api.Link { return api.Link{Path: m.Text(l.Path), Target: m.Text(l.Target)} })
}
