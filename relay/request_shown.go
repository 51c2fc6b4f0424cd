package relay

import (
	"cmp"
	"encoding/json"
	"errors"
)

// request returns a stored request as people see it.
func (r *Relay) request(rec *record) (Request, error) {
	if rec.stateOnly {
		return Request{}, errors.New("a request cannot be shown without its content")
	}
	fields, err := rec.fields()
	if err != nil {
		return Request{}, err
	}
	liveView, err := r.box.Open(rec.LiveViewURL, rec.ID)
	request := Request{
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
		Context:         rawJSON(rec.Context),
		Action:          rawJSON(rec.Action),
		Options:         rec.Options,
		Fields:          fields,
		AllowOther:      rec.AllowOther,
		MultiSelect:     rec.MultiSelect,
		LiveViewURL:     liveView,
		Tool:            rec.toolUse(),
		Review:          rec.review(),
		Origin:          decodeStored[Origin](rec.ToolOrigin),
		Project:         rec.ToolProject,
		RequestedBy:     cmp.Or(rec.Requester, rec.RequestedBy),
		Editable:        rec.editable(),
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
		Answers:         rawJSON(rec.Answers),
		PausedBy:        rec.PausedBy,
	}
	if g := rec.grant; g != nil {
		request.Grant = &Grant{WholeTool: g.WholeTool, Similar: g.Needs != "", Until: g.EndsAt.UTC(), Active: g.EndsAt > r.now(), RevokedBy: g.RevokedBy}
	}
	return request, err
}

func rawJSON(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}
