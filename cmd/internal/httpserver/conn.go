package httpserver

import (
	"net"
	"slices"
	"time"
)

// writeStep is how much a client must take within each timeout, so that a slow
// line is not mistaken for a stopped one.
const writeStep = 64 << 10

// A timeoutListener's connections give up on a client that stops reading.
// http.Server's own WriteTimeout runs from the request's start, and so would cut
// off waiting calls.
type timeoutListener struct {
	net.Listener
	timeout time.Duration
}

func (l timeoutListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return timeoutConn{conn.(*net.TCPConn), l.timeout}, nil
}

// A timeoutConn keeps TCP's CloseWrite, without which a client that is still
// sending would lose the response that refuses its body.
type timeoutConn struct {
	*net.TCPConn
	timeout time.Duration
}

func (c timeoutConn) Write(p []byte) (written int, err error) {
	for step := range slices.Chunk(p, writeStep) {
		if err := c.SetWriteDeadline(time.Now().Add(c.timeout)); err != nil {
			return written, err
		}
		n, err := c.TCPConn.Write(step)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
