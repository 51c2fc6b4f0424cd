package relay

import (
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/report"
)

// Waiting lists the pending requests that a user may answer, the most urgent
// first and at most limit, and says how many there are in all.
func (d *Desk) Waiting(ctx context.Context, user api.User, limit int) (messages []api.Message, total int, err error) {
	team := d.r.team()
	person, known := team.NameOf(user)
	if !known {
		return nil, 0, nil
	}
	db := d.r.db.Read(ctx)
	var pending []models.Request
	if err := d.r.pendingRequests(db).Select("id", "routes", "approvers").Order("expires_at, id").Find(&pending).Error; err != nil {
		return nil, 0, err
	}
	for _, row := range pending {
		if !team.MayAnswer(person, row.Routes) || slices.Contains(row.Approvers, person) {
			continue
		}
		if total++; len(messages) == limit {
			continue
		}
		rec, err := record.Load(d.r.box, db, db, row.ID, record.Whole)
		if err == nil {
			err = rec.LoadPrompts(db)
		}
		if err != nil {
			return nil, 0, err
		}
		if len(rec.Prompts) == 0 { // buttons need a delivery to name
			total--
			continue
		}
		// Any delivery will do, because its address is not passed on.
		request, err := rec.Shown(d.r.box, d.r.now())
		if err != nil {
			return nil, 0, err
		}
		messages = append(messages, api.Message{DeliveryID: rec.Prompts[0].ID, Address: user.ID, Request: request})
	}
	return messages, total, nil
}

// pendingRequests selects by way of the index on open requests.
func (r *Relay) pendingRequests(db *gorm.DB) *gorm.DB {
	return db.Model(&models.Request{}).Where(models.IsOpen+" AND status = ? AND expires_at > ? AND "+models.NotStopped, api.StatusPending, r.now())
}

// Grants lists the live grants that a user gave, the latest to end first.
func (d *Desk) Grants(ctx context.Context, user api.User) ([]api.OwnGrant, error) {
	team := d.r.team()
	person, known := team.NameOf(user)
	if !known {
		return nil, nil
	}
	var rows []struct {
		KeyName, Covers, DeliveryID string
		EndsAt                      models.Time
		Routes                      models.List
	}
	err := record.LiveGrants(d.r.db.Read(ctx), d.r.now()).Where(report.AnyKey+" AND person = ?", person).
		Select(`key_name, covers, ends_at, (SELECT routes FROM requests WHERE id = grants.request_id) AS routes,
			(SELECT min(id) FROM deliveries WHERE request_id = grants.request_id AND purpose = ?) AS delivery_id`, models.PurposePrompt).
		Order("ends_at DESC, request_id").Scan(&rows).Error
	var grants []api.OwnGrant
	for _, row := range rows {
		if team.MayAnswer(person, row.Routes) {
			grants = append(grants, api.OwnGrant{Agent: row.KeyName, Covers: row.Covers, Until: row.EndsAt.UTC(), DeliveryID: row.DeliveryID})
		}
	}
	return grants, err
}
