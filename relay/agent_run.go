package relay

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
)

const (
	maxRunSessions = 100
	// spareNoticesPerHour is small, as the agent holds the same key and could send them too.
	spareNoticesPerHour = 5
)

// EndRun withdraws the prompts of an agent that has ended, and passes on the notice of
// its death. An agent that runs wild uses up its key's limits first, so that notice has
// a limit of its own to fall back on.
func (a *Agent) EndRun(ctx context.Context, end api.RunEnd) (api.Notified, error) {
	if err := a.withdrawSessions(ctx, end.Sessions); err != nil || end.Notice == "" {
		return api.Notified{Deliveries: []api.Delivery{}, Next: "The prompts are withdrawn."}, err
	}
	notice := api.Notice{Text: end.Notice}
	result, err := a.Notify(ctx, notice)
	if api.CodeOf(err) != api.RateLimited || a.watchOnly() || a.checkPolicy(toolNotifyHuman, notice).rule.Outcome == policy.Deny || notice.Check() != nil {
		return result, err
	}
	err = a.r.write(ctx, func(t *tx) error {
		if key, err := a.lockKey(t); err != nil {
			return err
		} else if key.PausedAt != 0 {
			return errPaused
		}
		err := t.spend(limit{"deaths of " + a.key.Name, spareNoticesPerHour, t.now.Add(time.Hour), "notices of a death an hour"}, 1)
		if err == nil {
			result, err = a.queueNotice(t, notice)
		}
		return err
	})
	return result, err
}

func (a *Agent) withdrawSessions(ctx context.Context, sessions []string) error {
	if len(sessions) > maxRunSessions {
		return api.Invalid("sessions has %d entries: give at most %d in one call", len(sessions), maxRunSessions)
	}
	var ids []string
	for _, session := range sessions {
		for _, prompts := range []api.Retirement{{Session: session}, {Session: session, Stops: true}} {
			if err := prompts.Check(); err != nil {
				return err
			}
			found, err := a.findPrompts(ctx, prompts)
			if err != nil {
				return err
			}
			ids = append(ids, found...)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	return a.r.write(ctx, func(t *tx) error {
		_, err := t.cancelPending(slices.Sorted(slices.Values(ids)), api.CancelEnded)
		return err
	})
}
