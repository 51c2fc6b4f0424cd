package relay

import (
	"encoding/json"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// message builds the Message for one of a request's deliveries.
func (r *Relay) message(rec *record, delivery models.Delivery) (Message, error) {
	route := r.cfg.Routes[delivery.Route]
	address, addressErr := r.box.Open(delivery.Address, delivery.ID)
	request, requestErr := r.request(rec)
	m := Message{
		DeliveryID:   delivery.ID,
		Address:      address,
		Shared:       !delivery.Personal,
		Voted:        delivery.Personal && slices.Contains(rec.Approvers, delivery.Recipient),
		TypedReplies: route.TypedReplies && !delivery.Link,
		Request:      request,
	}
	switch {
	case delivery.Link:
		m.Link = r.link(delivery.ID)
		m.AgentSupplied = delivery.Recipient == notifyWebhook || delivery.Recipient == notifyEmail
	case delivery.Personal:
		m.Mentions = []string{address}
	default:
		for _, person := range route.People {
			if id := r.cfg.People[person][delivery.Via]; id != "" {
				m.Mentions = append(m.Mentions, id)
			}
		}
	}
	return m, errors.Join(addressErr, requestErr)
}

func (r *Relay) request(rec *record) (Request, error) {
	if rec.stateOnly {
		return Request{}, errors.New("a request cannot be shown without its content")
	}
	liveView, err := r.box.Open(rec.LiveViewURL, rec.ID)
	request := Request{
		ID:              rec.ID,
		Agent:           rec.KeyName,
		Kind:            rec.kind(),
		Status:          rec.status(),
		Version:         rec.Version,
		CreatedAt:       rec.CreatedAt.UTC(),
		ExpiresAt:       rec.ExpiresAt.UTC(),
		Task:            rec.Task,
		URL:             rec.URL,
		Site:            rec.Site,
		Context:         rawJSON(rec.Context),
		Action:          rawJSON(rec.Action),
		Options:         rec.Options,
		LiveViewURL:     liveView,
		Tool:            rec.toolUse(),
		HasScreenshot:   rec.HasScreenshot,
		AnotherTry:      rec.AnotherTry,
		Escalated:       len(rec.Routes) > 1,
		Approvals:       rec.Approvers,
		ApprovalsNeeded: rec.ApprovalsNeeded,
		AnsweredBy:      rec.AnsweredBy,
		AnsweredVia:     rec.AnsweredVia,
		AnsweredAt:      rec.AnsweredAt.UTC(),
		Note:            rec.Note,
		Answer:          rec.Answer,
		PausedBy:        rec.PausedBy,
	}
	if g := rec.grant; g != nil {
		request.Grant = &Grant{WholeTool: g.WholeTool, Until: g.EndsAt.UTC(), Active: g.EndsAt > r.now(), RevokedBy: g.RevokedBy}
	}
	return request, err
}

// toolUse is nil unless the request asks permission to call a tool.
func (rec *record) toolUse() *ToolUse {
	if rec.ToolName == "" {
		return nil
	}
	return &ToolUse{Name: rec.ToolName, Input: rawJSON(rec.ToolInput), Cwd: rec.ToolCwd}
}

func rawJSON(text string) json.RawMessage {
	if text == "" {
		return nil
	}
	return json.RawMessage(text)
}

// loadScreenshot returns nil once the request is no longer pending.
func (rec *record) loadScreenshot(db *gorm.DB) ([]byte, error) {
	if !rec.HasScreenshot {
		return nil, nil
	}
	var screenshot models.Screenshot
	err := db.Where("request_id = ?", rec.ID).Find(&screenshot).Error
	return screenshot.Image, err
}
