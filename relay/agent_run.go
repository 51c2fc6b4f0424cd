package relay

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/relay/policy"
)

const (
	maxRunSessions = 100
	// spareNoticesPerHour is small, as the agent holds the same key and could send them too.
	spareNoticesPerHour = 5
)

// A RunEnd reports that the agent which `handoff run` started has ended.
type RunEnd struct {
	Sessions []string `json:"sessions,omitempty" jsonschema:"Up to 100 values of origin.session. Their prompts are withdrawn."`
	Notice   string   `json:"notice,omitempty" jsonschema:"What to tell the key's route, if the agent died. Up to 4,000 characters."`
}

// EndRun withdraws the prompts of an agent that has ended, and passes on the notice of
// its death. An agent that runs wild uses up its key's limits first, so that notice has
// a limit of its own to fall back on.
func (a *Agent) EndRun(ctx context.Context, end RunEnd) (Notified, error) {
	if err := a.withdrawSessions(ctx, end.Sessions); err != nil || end.Notice == "" {
		return Notified{Deliveries: []Delivery{}, Next: "The prompts are withdrawn."}, err
	}
	notice := Notice{Text: end.Notice}
	result, err := a.Notify(ctx, notice)
	c := a.checkPolicy(toolNotifyHuman, notice)
	if codeOf(err) != RateLimited || a.watchOnly() || c.rule.Outcome == policy.Deny || notice.check() != nil {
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
		return invalid("sessions has %d entries: give at most %d in one call", len(sessions), maxRunSessions)
	}
	var ids []string
	for _, session := range sessions {
		for _, prompts := range []Retirement{{Session: session}, {Session: session, Stops: true}} {
			if err := prompts.check(); err != nil {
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
		_, err := t.cancelPending(slices.Sorted(slices.Values(ids)), CancelEnded)
		return err
	})
}
