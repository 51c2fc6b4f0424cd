package relay

import (
	"context"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
	"github.com/handoff/handoff/relay/toolcall"
)

// auditUnasked stores the events of a call that nobody was asked about, and one
// row of details for them. Neither insert costs a round trip of its own.
func (c *toolCall) auditUnasked(t *tx, events ...models.AuditEvent) error {
	if c.summary == "" {
		c.summary = toolcall.Summary(c.Use())
	}
	id := t.newRowID()
	var people []string
	for i, e := range events {
		events[i].DetailID = id
		if !slices.Contains(people, e.Person) {
			people = append(people, e.Person)
		}
	}
	err := t.ExecLater("INSERT INTO call_details (id, at, key_name, event, rule, person, tool, summary, session, project) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		id, t.now, c.key.Name, events[0].Event, c.rule.Pattern, strings.Join(people, ", "),
		secrets.Text(c.ToolName), c.summary, secrets.Text(c.Origin.Session), words.Shorten(secrets.Text(c.Use().ProjectFolder()), toolcall.MaxSummary))
	if err != nil {
		return err
	}
	return t.audit(events...)
}

func (r *Relay) purgeCallDetails(ctx context.Context) (err error) {
	for deleted := int64(purgeBatch); deleted == purgeBatch && err == nil; {
		err = r.write(ctx, func(t *tx) error {
			old := t.Model(&models.CallDetail{}).Select("id").
				Where("id < ?", models.FirstID(t.now.Add(-r.cfg.Retention))).Limit(purgeBatch).Clauses(store.SkipLocked())
			result := t.Where("id IN (?)", old).Delete(&models.CallDetail{})
			deleted = result.RowsAffected
			return result.Error
		})
	}
	return err
}
