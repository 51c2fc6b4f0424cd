package discord

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// maxHeartbeatSize is more than a heartbeat takes on the wire, TLS included, and
// less than any Identify.
const maxHeartbeatSize = 150

var errSessionEnded = errors.New("the gateway ended the session")

// A socket is the TCP connection under discordgo's WebSocket. The library takes
// no context and reports little, so this is where the bot watches it and cuts it
// off. A cut sends no close frame, which leaves the session fit to resume.
type socket struct {
	net.Conn
	patience time.Duration
	end      context.CancelCauseFunc
	// opened is set once the library's Open has done its handshake.
	opened *atomic.Bool
	// awaited is set while something that was written has had no answer.
	awaited atomic.Bool
}

// Write starts a deadline, as the gateway answers all that a bot sends. Left to
// itself, the library takes over three minutes to notice a dead link.
func (s *socket) Write(p []byte) (int, error) {
	if s.opened.Load() && len(p) > maxHeartbeatSize {
		// The library meets each op 9 with an Identify, at once and without
		// limit. That is the supervisor's to send, within its budget.
		s.end(errSessionEnded)
		return 0, errSessionEnded
	}
	if !s.awaited.Swap(true) {
		_ = s.SetReadDeadline(time.Now().Add(s.patience)) // The write reports a closed socket.
	}
	return s.Conn.Write(p)
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if err != nil {
		s.end(errDropped)
		// Or the library would send close code 1000, which ends the session.
		_ = s.Conn.Close()
	} else if s.awaited.Swap(false) {
		_ = s.SetReadDeadline(time.Time{}) // The next read reports a closed socket.
	}
	return n, err
}

func (s *socket) Close() error {
	s.end(errDropped)
	return s.Conn.Close()
}
