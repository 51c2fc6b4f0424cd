package relay

import (
	"context"
	"errors"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/report"
	"github.com/handoff/handoff/relay/internal/store"
)

const (
	purgeEvery = 10 * time.Minute
	// purgeBatch keeps each transaction short, as answers queue behind it.
	purgeBatch = 200
	// claimRetention outlasts any pending request, so that a bot which rereads a
	// prompt's replies never handles one twice.
	claimRetention = maxTTL + day
)

// purge deletes settled requests past retention, with all that belongs to them,
// and expired claims, counters and watch-only records. Audit events stay.
func (r *Relay) purge(ctx context.Context) error {
	for deleted := int64(purgeBatch); deleted == purgeBatch; {
		err := r.write(ctx, func(t *tx) error {
			old := t.Model(&models.Request{}).Select("id").
				Where("decided_at > 0 AND decided_at < ? AND due_at = 0", t.now.Add(-r.cfg.Retention)).Limit(purgeBatch).Clauses(store.SkipLocked())
			result := t.Where("id IN (?)", old).Delete(&models.Request{})
			deleted = result.RowsAffected
			return result.Error
		})
		if err != nil {
			return err
		}
	}
	return r.write(ctx, func(t *tx) error {
		spent := t.Model(&models.Counter{}).Select("name").Where("ends_at < ?", t.now).Clauses(store.SkipLocked())
		return errors.Join(
			r.db.Serialize(t.DB, "purge"),
			t.Where("at < ?", t.now.Add(-claimRetention)).Delete(&models.Claim{}).Error,
			t.Where("at < ?", t.now.Add(-report.Period)).Delete(&models.Sighting{}).Error,
			t.Where("name IN (?)", spent).Delete(&models.Counter{}).Error,
		)
	})
}
