package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/report"
)

// An OwnGrant is a live grant, as the person who gave it sees it.
type OwnGrant struct {
	Agent  string // the key's name
	Covers string // agent text, with credentials masked
	Until  time.Time
	// DeliveryID is one of its request's prompts, on which [ActionRevoke] ends it.
	DeliveryID string
}

// Grants lists the live grants that a user gave, the latest to end first.
func (d *Desk) Grants(ctx context.Context, user User) ([]OwnGrant, error) {
	team := d.r.team()
	person, known := team.nameOf(user)
	if !known {
		return nil, nil
	}
	var rows []struct {
		KeyName, Covers, DeliveryID string
		EndsAt                      models.Time
		Routes                      models.List
	}
	err := liveGrants(d.r.db.Read(ctx), d.r.now()).Where(report.AnyKey+" AND person = ?", person).
		Select(`key_name, covers, ends_at, (SELECT routes FROM requests WHERE id = grants.request_id) AS routes,
			(SELECT min(id) FROM deliveries WHERE request_id = grants.request_id AND purpose = ?) AS delivery_id`, purposePrompt).
		Order("ends_at DESC, request_id").Scan(&rows).Error
	var grants []OwnGrant
	for _, row := range rows {
		if team.mayAnswer(person, row.Routes) {
			grants = append(grants, OwnGrant{row.KeyName, row.Covers, row.EndsAt.UTC(), row.DeliveryID})
		}
	}
	return grants, err
}
