package heartbeat

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store/storetest"
)

// A bot records what its heartbeat tells it.
type bot struct {
	heartbeat
	alone, left bool
}

func newBot(db models.DB, id, via string, now *models.Time) *bot {
	b := &bot{}
	b.heartbeat = heartbeat{id: id, Config: Config{
		DB: db, Via: via, Now: func() models.Time { return *now }, Log: slog.New(slog.DiscardHandler),
		Alone: func(time.Time) { b.alone = true }, Left: func() { b.left = true },
	}}
	return b
}

// sees takes a step, as if the last one had been taken a moment ago.
func (b *bot) sees(t *testing.T, when string, alone, left bool) {
	t.Helper()
	b.alone, b.left, b.lookedAt = false, false, time.Now().Add(time.Hour)
	if err := b.step(t.Context()); err != nil || b.alone != alone || b.left != left {
		t.Errorf("%s: alone %t, left %t, error %v; want %t and %t", when, b.alone, b.left, err, alone, left)
	}
}

func TestASilentReplicaCountsUntilItsRowExpires(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db models.DB) {
		now := models.At(time.Now())
		a, b := newBot(db, "a", "slack", &now), newBot(db, "b", "slack", &now)
		newBot(db, "c", "discord", &now).sees(t, "on another platform", true, false)
		a.sees(t, "at first", true, false)
		b.sees(t, "as a newcomer", false, false)
		now = now.Add(expiry - time.Second)
		a.sees(t, "while the other is frozen", false, false)
		now = now.Add(2 * time.Second)
		a.sees(t, "once its row has expired", true, true)
		b.sees(t, "on thawing", false, false)
		a.sees(t, "after that", false, false)

		a.lookedAt = time.Now().Add(-2 * trustFor)
		if err := a.step(t.Context()); err != nil || !a.left {
			t.Errorf("a replica could have come and gone unseen, but left is %t (error %v)", a.left, err)
		}
	})
}

func TestANewcomerWaitsUntilNobodyBelievesItselfAlone(t *testing.T) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, db models.DB) {
		now := models.At(time.Now())
		var aloneUntil time.Time
		a := newBot(db, "a", "slack", &now)
		a.Alone = func(until time.Time) { a.alone, aloneUntil = true, until }
		a.sees(t, "at first", true, false)
		Run(t.Context(), newBot(db, "", "slack", &now).Config, func() {
			if time.Now().Before(aloneUntil) {
				t.Error("the newcomer listens too soon")
			}
			a.sees(t, "while the newcomer listens", false, false)
		})
		a.sees(t, "after its clean stop", true, true)

		ended, cancel := context.WithCancel(t.Context())
		cancel()
		Run(ended, a.Config, func() { t.Error("a bot that was stopped began to listen") })
	})
}
