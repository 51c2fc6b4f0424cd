package relay

import (
	"context"
	"errors"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/report"
	"github.com/handoff/handoff/relay/internal/signals"
	"github.com/handoff/handoff/relay/internal/store"
)

const (
	purgeEvery = 10 * time.Minute
	// purgeBatch keeps each transaction short, as answers queue behind it.
	purgeBatch = 200
	// claimRetention outlasts any pending request, so that a bot which rereads a
	// prompt's replies never handles one twice.
	claimRetention = api.MaxTTL + day
)

// purge deletes settled requests past retention, with all that belongs to them,
// the details of tool calls as old, and expired claims, signals, counters and
// watch-only records. Audit events stay.
func (r *Relay) purge(ctx context.Context) error {
	if err := errors.Join(r.purgeNotices(ctx), r.purgeCallDetails(ctx)); err != nil {
		return err
	}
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
			signals.Purge(t.Tx, t.now),
			t.Where("at < ?", t.now.Add(-claimRetention)).Delete(&models.Claim{}).Error,
			t.Where("at < ?", t.now.Add(-report.Period)).Delete(&models.Sighting{}).Error,
			t.Where("name IN (?)", spent).Delete(&models.Counter{}).Error,
		)
	})
}

// purgeNotices deletes the notices to routes that are past retention. The others go
// with their requests.
func (r *Relay) purgeNotices(ctx context.Context) (err error) {
	for deleted := int64(purgeBatch); deleted == purgeBatch && err == nil; {
		err = r.write(ctx, func(t *tx) error {
			old := t.Model(&models.Delivery{}).Select("id").
				Where("request_id IS NULL AND due_at = 0 AND queued_at < ?", t.now.Add(-r.cfg.Retention)).Limit(purgeBatch).Clauses(store.SkipLocked())
			result := t.Where("id IN (?)", old).Delete(&models.Delivery{})
			deleted = result.RowsAffected
			return result.Error
		})
	}
	return err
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
