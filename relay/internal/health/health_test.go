package health

import (
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store/storetest"
)

func TestAFailureStandsUntilTheNextProbe(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db models.DB) {
		m, full := New(db, slog.New(slog.DiscardHandler)), errors.New("disk full")
		m.Record(full)
		m.at = time.Now().Add(time.Hour) // no probe is due, however slow the machine
		if err := m.Check(t.Context()); !errors.Is(err, full) {
			t.Errorf("before the probe: %v", err)
		}
		m.at = time.Now().Add(-probeEvery)
		if err := m.Check(t.Context()); err != nil {
			t.Errorf("after the probe: %v", err)
		}
		var rows int64
		if err := db.Read(t.Context()).Model(&models.Keyring{}).Count(&rows).Error; err != nil || rows != 0 {
			t.Errorf("the probe left %d rows: %v", rows, err)
		}
	})
}
