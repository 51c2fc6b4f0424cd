package quota_test

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/quota"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/internal/store/storetest"
)

func TestALimitHoldsUntilItsWindowEnds(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db models.DB) {
		start := models.At(time.Unix(1e9, 0))
		for i, step := range []struct {
			at, retryAfter time.Duration
			max, n, used   int
		}{
			{max: 3, n: 2, used: 2},
			{at: 10 * time.Second, max: 3, n: 2, used: 2, retryAfter: 50 * time.Second},
			{at: 20 * time.Second, max: 3, n: 1, used: 3},
			{at: 30 * time.Second, max: 0, n: 5, used: 8},
			{at: time.Minute, max: 3, n: 4, used: 0, retryAfter: time.Minute},
			{at: time.Minute, max: 3, n: 1, used: 1},
		} {
			now := start.Add(step.at)
			err := store.Write(t.Context(), db, func(tx *store.Tx) error {
				return quota.Spend(tx, now, quota.Limit{Counter: "calls", Max: step.max, EndsAt: now.Add(time.Minute)}, step.n)
			})
			var retryAfter time.Duration
			if over, ok := errors.AsType[*quota.ExceededError](err); ok {
				retryAfter, err = over.RetryAfter, nil
			}
			used, usedErr := quota.Used(db.Read(t.Context()), now, "calls")
			if err := cmp.Or(err, usedErr); err != nil || used != step.used || retryAfter != step.retryAfter {
				t.Errorf("step %d: used %d, retry after %v, error %v", i, used, retryAfter, err)
			}
		}
	})
}
