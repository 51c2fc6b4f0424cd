package relay

import (
	"context"
	"crypto/rand"
	"errors"
	mathrand "math/rand/v2"
	"sync"
	"time"

	"github.com/handoff/handoff/models"
)

const (
	// probeEvery is how long the result of a probe, or a failed write, stands. It
	// bounds the writes that callers of Ready can cause.
	probeEvery   = 3 * time.Second
	probeTimeout = 10 * time.Second
	// largeProbe is the size of a probe when the database is not known to be
	// writable. A full disk often has room for a small write, but not for a request.
	largeProbe = 256 << 10
)

// writeHealth is what is known of whether the database takes writes. Only a probe
// clears a failure, as a transaction that changes nothing commits on a full disk.
type writeHealth struct {
	mu      sync.Mutex
	err     error
	at      time.Time     // when err was found; zero if nothing is known
	probing chan struct{} // closed when the running probe ends; nil if there is none
}

// unwritable reports whether err says that the database refuses writes.
func unwritable(err error) bool {
	_, ok := errors.AsType[*models.UnwritableError](err)
	return ok
}

// Ready returns an error if the database cannot be read or written. If it refuses
// writes, that is an [*Error] with the cause and the fix. Ready makes at most one
// test write every few seconds, however often it is called.
func (r *Relay) Ready(ctx context.Context) error {
	if err := r.db.Read(ctx).Exec("SELECT 1 FROM keyrings").Error; err != nil {
		return err
	}
	if done := r.startProbe(); done != nil {
		select {
		case <-done:
		case <-ctx.Done(): // the writers are busy, so the last result stands
		}
	}
	r.health.mu.Lock()
	defer r.health.mu.Unlock()
	if cause, ok := errors.AsType[*models.UnwritableError](r.health.err); ok {
		return refuse(Internal, "%s", cause.Reason)
	}
	return r.health.err
}

// startProbe returns a channel that closes when the probe ends, or nil if none
// is due.
func (r *Relay) startProbe() <-chan struct{} {
	h := &r.health
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.probing != nil || time.Since(h.at) < probeEvery {
		return h.probing
	}
	size := 1
	if h.err != nil || h.at.IsZero() {
		size = largeProbe
	}
	h.probing = make(chan struct{})
	go func() {
		r.recordHealth(r.probe(size))
		h.mu.Lock()
		defer h.mu.Unlock()
		close(h.probing)
		h.probing = nil
	}()
	return h.probing
}

// probe commits a transaction that inserts a row and deletes it, so nobody ever
// sees the row. Its random key keeps replicas from waiting for each other.
func (r *Relay) probe(size int) error {
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	version, filler := -1-mathrand.Int32(), make([]byte, size)
	_, _ = rand.Read(filler) // never fails; Postgres would compress zeroes
	return r.write(ctx, func(t *tx) error {
		if err := t.Exec("INSERT INTO keyrings (version, data_key, receipt_key) VALUES (?, ?, '')", version, filler).Error; err != nil {
			return err
		}
		return t.Exec("DELETE FROM keyrings WHERE version = ?", version).Error
	})
}

func (r *Relay) recordHealth(err error) {
	h := &r.health
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case err != nil && h.err == nil:
		r.log.Error("not ready", "error", err)
	case err == nil && h.err != nil:
		r.log.Info("ready again: the database can be written")
	}
	h.err, h.at = err, time.Now()
}
