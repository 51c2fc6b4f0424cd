package chat

import (
	"log/slog"
	"sync"
)

// A State is a connection's condition, as /readyz reports it. Each change is
// logged once, so a connection that keeps failing alike does not fill the log.
type State struct {
	log     *slog.Logger
	opening func() // if set, it is called before a connection counts as up

	mu        sync.Mutex
	connected bool
	detail    string
}

// NewState returns a State that says "connecting".
func NewState(log *slog.Logger) *State {
	return &State{log: log, detail: "connecting"}
}

// Up records that events are arriving.
func (s *State) Up() {
	if s.opening != nil {
		s.opening()
	}
	if s.set(true, "connected") {
		s.log.Info("connected")
	}
}

// Down records why they are not. Anybody can read /readyz, so detail must hold
// no token or URL.
func (s *State) Down(detail string) {
	if s.set(false, detail) {
		s.log.Warn("not connected", "reason", detail)
	}
}

// setStopped records a shutdown, which is no cause for a warning.
func (s *State) setStopped() { s.set(false, "stopped") }

// Get returns what was last recorded.
func (s *State) Get() (connected bool, detail string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.connected, s.detail
}

func (s *State) set(connected bool, detail string) (changed bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed = s.connected != connected || s.detail != detail
	s.connected, s.detail = connected, detail
	return changed
}
