package relay

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/background"
	"github.com/handoff/handoff/relay/internal/store"
)

// followRetry is how soon a pass over the open requests is repeated if it failed.
const followRetry = 5 * time.Second

// followTeam brings pending requests in line with the team, at start and after
// each change. What is missing is worked out from the stored prompts under each
// request's lock, so a crash loses nothing and replicas send nothing twice.
func (r *Relay) followTeam(ctx context.Context) {
	background.Repeat(ctx, r.log, "give open requests to new people", followRetry, r.teamChanged, func(ctx context.Context) error {
		if r.teamFollowed.Swap(true) {
			return nil
		}
		var ids []string
		err := r.db.Read(ctx).Model(&models.Request{}).
			Where("due_at > 0 AND status = ?", StatusPending).Order("due_at").Pluck("id", &ids).Error
		for _, id := range ids {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			err = errors.Join(err, r.write(ctx, func(t *tx) error { return t.reroute(id) }))
		}
		if err != nil {
			r.teamFollowed.Store(false)
		}
		return err
	})
}

// reroute sends a request to the targets of its routes that have not had it, and
// drops the votes of people who have left them.
func (t *tx) reroute(id string) error {
	rec, err := t.lockState(id)
	if err != nil || !rec.pending() {
		return err
	}
	if err := rec.loadPrompts(t.DB); err != nil {
		return err
	}
	prompts := t.missingPrompts(rec)
	votes := t.team.validVotes(rec)
	if slices.ContainsFunc(t.team.incomplete, func(route string) bool { return slices.Contains(rec.Routes, route) }) {
		votes = rec.Approvers // a voter may well be in the group that cannot be listed
	}
	if len(prompts) == 0 && len(votes) == len(rec.Approvers) {
		return nil
	}
	for _, person := range rec.Approvers {
		if slices.Contains(votes, person) {
			continue
		}
		if err := t.audit(requestEvent("request.vote_dropped", rec, actor{name: person})); err != nil {
			return err
		}
	}
	rec.Approvers = votes
	if err := store.Create(t.Tx, prompts); err != nil {
		return err
	}
	return t.publish(rec)
}

// missingPrompts returns the prompts that rec's routes call for and it lacks. If
// there are any, an unreachable request is reachable again.
func (t *tx) missingPrompts(rec *record) (prompts []models.Delivery) {
	// In this copy every prompt counts as sent, as a target that failed is not new.
	trial := *rec
	trial.Routes, trial.prompts = slices.Clone(rec.Routes), slices.Clone(rec.prompts)
	for i := range trial.prompts {
		trial.prompts[i].State = stateSent
	}
	for _, route := range rec.Routes {
		added := t.enterRoute(&trial, route, nil)
		prompts, trial.prompts = append(prompts, added...), append(trial.prompts, added...)
	}
	if !rec.Unreachable {
		return prompts
	}
	if (len(prompts) == 0 || t.team.tooFewOthers(rec)) && len(rec.Routes) > 0 {
		prompts = append(prompts, t.escalateUntilReachable(&trial)...)
	}
	if len(prompts) > 0 {
		rec.Unreachable, rec.Routes, rec.EscalateAt = t.team.tooFewOthers(&trial), trial.Routes, trial.EscalateAt
	}
	return prompts
}
