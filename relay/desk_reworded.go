package relay

import (
	"errors"
	"slices"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
)

// claimEdit keeps an edited message's earlier texts from counting, should they arrive
// after this one. It returns [api.ErrHandled] if a later edit has been taken.
func (t *tx) claimEdit(e api.Event) error {
	if e.EditedAt.IsZero() {
		return nil
	}
	if err := t.claim(e.User, e.Typed); err != nil && !errors.Is(err, api.ErrHandled) {
		return err
	}
	result := t.Exec("INSERT INTO claims (id, at) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET at = excluded.at WHERE claims.at <= excluded.at",
		claimID(e.User, e.Typed+" edited"), models.At(e.EditedAt))
	if result.Error == nil && result.RowsAffected == 0 {
		return api.ErrHandled
	}
	return result.Error
}

// voteMark is the claim which says that a typed message cast a vote. It is written and
// deleted only under the request's lock.
func voteMark(e api.Event) string { return e.Typed + " voted" }

// applyEvent is [tx.apply] for a chat event, which ties a vote to the message that cast it.
func (t *tx) applyEvent(rec *record.Record, e api.Event, in api.Input, by api.Actor) error {
	if in.Action == api.ActionRetract {
		return t.retract(rec, e, by)
	}
	err := t.apply(rec, in, by)
	if err != nil || in.Action != api.ActionApprove || e.Typed == "" || !rec.Pending() {
		return err
	}
	if err := t.claim(e.User, voteMark(e)); !errors.Is(err, api.ErrHandled) {
		return err
	}
	return nil
}

// retract drops the vote that a typed message cast, now that it says something else.
func (t *tx) retract(rec *record.Record, e api.Event, by api.Actor) error {
	noVote := api.Refuse(api.Conflict, "That message holds no vote to take back.")
	// After an edit of the action, any vote that stands was cast with a button.
	if !rec.Pending() || rec.Edits > 0 || !slices.Contains(rec.Approvers, by.Name) {
		return noVote
	}
	mark := t.Exec("DELETE FROM claims WHERE id = ?", claimID(e.User, voteMark(e)))
	if mark.Error != nil {
		return mark.Error
	} else if mark.RowsAffected == 0 {
		return noVote
	}
	rec.Approvers = slices.DeleteFunc(slices.Clone(rec.Approvers), func(person string) bool { return person == by.Name })
	if err := t.audit(requestEvent("request.vote_dropped", rec, by)); err != nil {
		return err
	}
	return t.publish(rec)
}
