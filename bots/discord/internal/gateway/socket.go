package gateway

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"
)

// identifyThreshold tells an Identify from all else that the library writes after
// a login. The socket lies under TLS, so it sees only the size of a frame. The
// largest other frame is a pong, of up to 131 bytes, to which TLS adds less than 70.
const identifyThreshold = 256

var errSessionEnded = errors.New("the gateway ended the session")

// A socket is the TCP connection under discordgo's WebSocket. The library takes
// no context and reports little, so this is where failures are noticed and the
// connection is closed. Closing it here sends no close frame, so the session can
// still be resumed.
type socket struct {
	net.Conn
	timeout time.Duration
	end     context.CancelCauseFunc
	// opened is set once the library's Open has done its handshake.
	opened *atomic.Bool
	// unanswered is set while something that was written has had no answer.
	unanswered atomic.Bool
}

// Write starts a deadline, as the gateway answers all that a bot sends. Left to
// itself, the library takes over three minutes to notice a dead link.
func (s *socket) Write(p []byte) (int, error) {
	if s.opened.Load() && len(p) > identifyThreshold {
		// The library answers each Invalid Session (op 9) with an Identify, at once
		// and without limit. Only Run may start a session, within its budget.
		s.end(errSessionEnded)
		return 0, errSessionEnded
	}
	if !s.unanswered.Swap(true) {
		_ = s.SetReadDeadline(time.Now().Add(s.timeout)) // The write reports a closed socket.
	}
	return s.Conn.Write(p)
}

func (s *socket) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	if err != nil {
		s.end(errDropped)
		// Otherwise the library would send close code 1000, which ends the session.
		_ = s.Conn.Close()
	} else if s.unanswered.Swap(false) {
		_ = s.SetReadDeadline(time.Time{}) // The next read reports a closed socket.
	}
	return n, err
}

func (s *socket) Close() error {
	s.end(errDropped)
	return s.Conn.Close()
}
