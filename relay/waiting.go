package relay

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// Waiting lists the pending requests that a user may answer, the most urgent
// first and at most limit, and says how many there are in all.
func (d *Desk) Waiting(ctx context.Context, user User, limit int) (messages []Message, total int, err error) {
	person, known := d.r.people[user]
	if !known {
		return nil, 0, nil
	}
	db := d.r.db.Read(ctx)
	var pending []models.Request
	if err := d.r.pendingRequests(db).Select("id", "routes", "approvers").Order("expires_at, id").Find(&pending).Error; err != nil {
		return nil, 0, err
	}
	for _, row := range pending {
		if !d.r.mayAnswer(person, row.Routes) || slices.Contains(row.Approvers, person) {
			continue
		}
		if total++; len(messages) == limit {
			continue
		}
		rec, err := loadRecord(db, db, row.ID, wholeRequest)
		if err == nil {
			err = rec.loadPrompts(db)
		}
		if err != nil {
			return nil, 0, err
		}
		if len(rec.prompts) == 0 { // buttons need a delivery to name
			total--
			continue
		}
		// Any delivery will do, because its address is not passed on.
		request, err := d.r.request(rec)
		if err != nil {
			return nil, 0, err
		}
		messages = append(messages, Message{DeliveryID: rec.prompts[0].ID, Address: user.ID, Request: request})
	}
	return messages, total, nil
}

// Pending lists a channel's posted prompts whose requests are pending, oldest
// first, so that a bot can read the replies that it missed while disconnected.
func (d *Desk) Pending(ctx context.Context, via string) ([]Prompt, error) {
	db := d.r.db.Read(ctx)
	var rows []struct {
		ID, RequestID, Route, Place, MessageID string
		Personal                               bool
		PostedAt, AskedAt                      models.Time
	}
	err := db.Model(&models.Delivery{}).
		Select(`id, request_id, route, place, message_id, personal, posted_at,
			(SELECT r.created_at FROM requests r WHERE r.id = deliveries.request_id) AS asked_at`).
		Where("request_id IN (?)", d.r.pendingRequests(db).Select("id")).
		Where("via = ? AND purpose = ? AND message_id <> ''", via, purposePrompt).Order("posted_at").Scan(&rows).Error
	prompts := make([]Prompt, len(rows))
	for i, row := range rows {
		prompts[i] = Prompt{
			Ref: Ref{Place: row.Place, ID: row.MessageID}, Shared: !row.Personal, PostedAt: row.PostedAt.UTC(),
			RequestID: row.RequestID, DeliveryID: row.ID, AskedAt: row.AskedAt.UTC(), TypedReplies: d.r.cfg.Routes[row.Route].TypedReplies,
		}
	}
	return prompts, err
}

// pendingRequests selects by way of the index on open requests.
func (r *Relay) pendingRequests(db *gorm.DB) *gorm.DB {
	return db.Model(&models.Request{}).Where(models.IsOpen+" AND status = ? AND expires_at > ? AND "+notStopped, StatusPending, r.now())
}
