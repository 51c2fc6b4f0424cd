package httpserver

import (
	"errors"
	"net"
	"slices"
	"time"
)

// writeStep is how much a client must take within each timeout, so that a slow
// line is not mistaken for a stopped one.
const writeStep = 64 << 10

// A boundedListener's connections start as [strangers], and give up on a client that stops reading.
// http.Server's own WriteTimeout runs from the request's start, and so would cut
// off waiting calls.
type boundedListener struct {
	net.Listener
	strangers *strangers
	timeout   time.Duration
}

func (l boundedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return boundedConn{conn.(*net.TCPConn), l.strangers.admit(conn), l.timeout}, nil
}

// A boundedConn keeps TCP's CloseWrite, without which a client that is still
// sending would lose the response that refuses its body.
type boundedConn struct {
	*net.TCPConn
	stranger *stranger
	timeout  time.Duration
}

func (c boundedConn) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if n > 0 && c.stranger.received(p[:n]) > maxHeaderLines {
		refuseFields(c.TCPConn)
		return 0, errors.Join(errTooManyFields, c.Close())
	}
	return n, err
}

func (c boundedConn) Close() error {
	c.stranger.leave()
	return c.TCPConn.Close()
}

func (c boundedConn) Write(p []byte) (written int, err error) {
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
