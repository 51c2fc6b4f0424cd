package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/report"
)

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
