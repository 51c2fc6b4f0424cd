package relay

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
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
	err := d.r.db.Read(ctx).Raw(`SELECT grants.key_name, grants.covers, grants.ends_at, requests.routes,
			(SELECT min(id) FROM deliveries WHERE request_id = requests.id AND purpose = ?) AS delivery_id
		FROM grants JOIN requests ON requests.id = grants.request_id
		WHERE grants.key_name IN (SELECT name FROM keys) AND grants.ends_at > ? AND grants.person = ? AND `+notStopped+`
		ORDER BY grants.ends_at DESC, grants.request_id`, purposePrompt, d.r.now(), person).Scan(&rows).Error
	var grants []OwnGrant
	for _, row := range rows {
		if team.mayAnswer(person, row.Routes) {
			grants = append(grants, OwnGrant{row.KeyName, row.Covers, row.EndsAt.UTC(), row.DeliveryID})
		}
	}
	return grants, err
}
