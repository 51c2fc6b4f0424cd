package relay

import (
	"cmp"
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/text/secrets"
)

// sealBatch is small, as a request can be a megabyte.
const sealBatch = 50

// sealEarlierRows finishes the migration to format 3, whose SQL could not encrypt. It
// stores how far it has come, and to repeat a step changes nothing.
func (r *Relay) sealEarlierRows(ctx context.Context) error {
	var tables []models.UnsealedTable
	if err := r.db.Read(ctx).Find(&tables).Error; err != nil {
		return err
	}
	for _, table := range tables {
		for done := false; !done; {
			var err error
			switch table.Name {
			case "requests":
				table.AfterID, err = r.sealEarlierRequests(ctx, table.AfterID)
			case "deliveries":
				table.AfterID, err = r.maskEarlierText(ctx, table, "notice")
			default:
				table.AfterID, err = r.maskEarlierText(ctx, table, "summary")
			}
			if err != nil {
				return err
			}
			done = table.AfterID == ""
			err = r.write(ctx, func(t *tx) error {
				if done {
					t.AfterCommit(r.db.Scrub)
					return t.Delete(&table).Error
				}
				return t.Updates(&table).Error
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// sealEarlierRequests seals the batch that follows an id. It returns the batch's last id,
// or "" if there was none.
func (r *Relay) sealEarlierRequests(ctx context.Context, after string) (last string, err error) {
	var rows []models.Request
	err = r.db.Read(ctx).Where("id > ?", after).Order("id").Limit(sealBatch).Find(&rows).Error
	for _, row := range rows {
		last, row.HasSealed = row.ID, false
		if sealed.Mask(&row, sealed.Names()...) != nil {
			err = cmp.Or(err, r.write(ctx, func(t *tx) error { return t.sealWhole(row.ID) }))
		}
	}
	return last, err
}

// sealWhole seals all of a request, and what its callbacks and its grant repeat of it.
func (t *tx) sealWhole(id string) error {
	rec, err := t.r.loadRecord(t.DB, t.Locking(), id, wholeRequest)
	if api.CodeOf(err) == api.NotFound { // it has just passed retention
		return nil
	} else if err != nil {
		return err
	}
	masked, err := t.seal(rec, sealed.Names()...)
	if err != nil {
		return err
	}
	masked.Fingerprint, masked.ToolMatch, masked.ToolWhy = t.r.keyed(rec.Fingerprint), t.r.keyed(rec.ToolMatch), secrets.Text(rec.ToolWhy)
	for i, need := range rec.ToolNeeds {
		masked.ToolNeeds[i] = secrets.Text(need)
	}
	err = t.Select(append(sealed.Names(), "has_sealed", "fingerprint", "tool_match", "tool_why", "tool_needs")).Updates(masked).Error
	if g := rec.grant; g != nil {
		if g.Needs == "" && !g.WholeTool {
			g.Scope = t.r.keyed(g.Scope)
		}
		g.Needs, g.Covers = secrets.Text(g.Needs), secrets.Text(g.Covers)
		err = cmp.Or(err, t.Select("scope", "needs", "covers").Updates(g).Error)
	}
	var callbacks []models.Callback
	err = cmp.Or(err, t.Where("request_id = ? AND body <> ''", id).Find(&callbacks).Error)
	for _, callback := range callbacks {
		t.r.setBody(&callback, rec, callback.Body)
		err = cmp.Or(err, t.Select("body", "sealed_body").Updates(&callback).Error)
	}
	return err
}

// maskEarlierText is sealEarlierRequests for a column that is only ever shown masked.
func (r *Relay) maskEarlierText(ctx context.Context, table models.UnsealedTable, column string) (last string, err error) {
	var rows []struct{ ID, Text string }
	err = r.db.Read(ctx).Table(table.Name).Select("id, "+column+" AS text").
		Where("id > ? AND "+column+" <> ''", table.AfterID).Order("id").Limit(purgeBatch).Scan(&rows).Error
	for _, row := range rows {
		last = row.ID
		if masked := secrets.Text(row.Text); masked != row.Text {
			err = cmp.Or(err, r.write(ctx, func(t *tx) error { return t.Table(table.Name).Where("id = ?", row.ID).Update(column, masked).Error }))
		}
	}
	return last, err
}
