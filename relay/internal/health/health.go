// Package health tracks whether the database accepts writes.
package health

import (
	"context"
	"crypto/rand"
	"log/slog"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
)

const (
	// probeEvery is how long the result of a probe, or a failed write, stands. It
	// bounds the writes that callers of Check can cause.
	probeEvery   = 3 * time.Second
	probeTimeout = 10 * time.Second
	// largeProbe is the size of a probe when the database is not known to be
	// writable. A full disk often has room for a small write, but not for a request.
	largeProbe = 256 << 10
)

// A Monitor holds the last known state of the database. Only a probe clears a
// failure, because a transaction that changes nothing commits even on a full disk.
type Monitor struct {
	db  models.DB
	log *slog.Logger

	mu      sync.Mutex
	err     error
	at      time.Time     // when err was found; zero if nothing is known
	probing chan struct{} // closed when the running probe ends; nil if there is none
}

// New returns a Monitor that logs when db starts and stops refusing writes.
func New(db models.DB, log *slog.Logger) *Monitor { return &Monitor{db: db, log: log} }

// Check returns the error that writes are failing with, if any. It makes at most
// one test write every few seconds, however often it is called.
func (m *Monitor) Check(ctx context.Context) error {
	if done := m.startProbe(); done != nil {
		select {
		case <-done:
		case <-ctx.Done(): // the writers are busy, so the last result stands
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.err
}

// startProbe returns a channel that closes when the probe ends, or nil if none
// is due.
func (m *Monitor) startProbe() <-chan struct{} {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.probing != nil || time.Since(m.at) < probeEvery {
		return m.probing
	}
	size := 1
	if m.err != nil || m.at.IsZero() {
		size = largeProbe
	}
	m.probing = make(chan struct{})
	go func() {
		m.Record(m.probe(size))
		m.mu.Lock()
		defer m.mu.Unlock()
		close(m.probing)
		m.probing = nil
	}()
	return m.probing
}

// probe commits a transaction that inserts a row and deletes it, so nobody ever
// sees the row. Its random key keeps replicas from waiting for each other.
func (m *Monitor) probe(size int) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	version, filler := -1-mathrand.Int32(), make([]byte, size)
	_, _ = rand.Read(filler) // never fails; Postgres would compress zeroes
	return store.Write(ctx, m.db, func(t *store.Tx) error {
		if err := t.Exec("INSERT INTO keyrings (version, data_key, receipt_key) VALUES (?, ?, '')", version, filler).Error; err != nil {
			return err
		}
		return t.Exec("DELETE FROM keyrings WHERE version = ?", version).Error
	})
}

// Record notes the result of a write. It stands until the next probe.
func (m *Monitor) Record(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case err != nil && m.err == nil:
		m.log.Error("not ready", "error", err)
	case err == nil && m.err != nil:
		m.log.Info("ready again: the database can be written")
	}
	m.err, m.at = err, time.Now()
}
