package history

import (
	"context"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/report"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
)

// A LiveGrant is a grant that has not ended.
type LiveGrant struct {
	ID     string `json:"id"` // that of the request whose answer gave it
	Key    string `json:"key"`
	Person string `json:"person"`
	Via    string `json:"via"`
	// Covers names the tool. It holds agent text, with credentials masked.
	Covers string    `json:"covers"`
	EndsAt time.Time `json:"ends_at"`
}

// A GrantFilter narrows the live grants. Its zero value selects all of them.
type GrantFilter struct {
	Key, Person string
	Before      string // the ID of the last grant on the page before
	Limit       int    // 0 for no limit
}

// Grants lists the live grants, that of the newest request first. It includes one
// whose giver is off the route, as that would count again if they came back.
func (h *Reader) Grants(ctx context.Context, filter GrantFilter) ([]LiveGrant, error) {
	query := record.LiveGrants(h.db.Read(ctx), h.now()).Where(report.AnyKey).
		Where(&models.Grant{KeyName: words.Clean(filter.Key), Person: words.Clean(filter.Person)})
	if filter.Before != "" {
		query = query.Where("request_id < ?", words.Clean(filter.Before))
	}
	if filter.Limit > 0 {
		query = query.Limit(filter.Limit)
	}
	var rows []models.Grant
	if err := query.Order("request_id DESC").Find(&rows).Error; err != nil {
		return nil, err
	}
	grants := make([]LiveGrant, len(rows))
	for i, g := range rows {
		grants[i] = LiveGrant{ID: g.RequestID, Key: g.KeyName, Person: g.Person, Via: g.Via, Covers: secrets.Text(g.Covers), EndsAt: g.EndsAt.UTC()}
	}
	return grants, nil
}
