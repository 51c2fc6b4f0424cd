package server

import (
	"context"
	"os"
	"strings"
)

// ReloadOn reloads the config at each signal, until ctx ends.
func (s *Server) ReloadOn(ctx context.Context, signals <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-signals:
			s.reload()
		}
	}
}

// reload applies all that can change in a running relay or, from a bad file, nothing.
func (s *Server) reload() {
	next, needRestart, err := s.cfg.Reload()
	if err != nil {
		s.log.Error("cannot reload the config, so nothing was changed", "error", err)
		return
	}
	for _, warning := range next.Warnings {
		s.log.Warn(warning)
	}
	if len(needRestart) > 0 {
		s.log.Warn("these keys have changed, and take effect only after a restart", "keys", strings.Join(needRestart, ", "))
	}
	s.Relay.Reload(next.Relay)
	s.log.Info("reloaded people, routes, limits and plans", "config", next.Path)
}
