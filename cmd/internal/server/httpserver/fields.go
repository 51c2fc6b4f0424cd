package httpserver

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	maxHeaderFields = 100
	// maxHeaderLines is where a stranger's header is refused unparsed, as thousands of
	// fields cost megabytes and milliseconds before [limitHeaderFields] sees them.
	maxHeaderLines = 2 * maxHeaderFields
	// lingerTime lets a client finish sending, or it would lose the refusal to a reset.
	lingerTime = 500 * time.Millisecond
)

var errTooManyFields = fmt.Errorf("the request has over %d header fields: send fewer", maxHeaderFields)

func limitHeaderFields(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fields := 0
		for _, values := range r.Header {
			fields += len(values)
		}
		if fields > maxHeaderFields {
			w.Header().Set("Connection", "close") // or net/http would wait for the body first
			http.Error(w, errTooManyFields.Error(), http.StatusRequestHeaderFieldsTooLarge)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// A lineCounter counts the lines of a request's header as its bytes arrive.
type lineCounter struct {
	lines  int
	inLine bool // the current line is not blank
	ended  bool
}

// add returns how many more lines data completes.
func (c *lineCounter) add(data []byte) int {
	before := c.lines
	for piece := range bytes.Lines(data) {
		if c.ended {
			break
		}
		c.inLine = c.inLine || len(bytes.Trim(piece, "\r\n")) > 0 || len(piece) > len("\r\n")
		if piece[len(piece)-1] != '\n' {
			break
		}
		// net/http skips a blank line before a request.
		if c.ended = !c.inLine && c.lines > 0; c.inLine {
			c.lines++
		}
		c.inLine = false
	}
	return c.lines - before
}

// refuseFields answers in net/http's place. Errors mean that the client has gone.
func refuseFields(conn *net.TCPConn) {
	_ = conn.SetDeadline(time.Now().Add(lingerTime))
	fmt.Fprintf(conn, "HTTP/1.1 431 Request Header Fields Too Large\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n%v\n", errTooManyFields)
	_ = conn.CloseWrite()
	_, _ = io.CopyN(io.Discard, conn, maxHeaderBytes)
}
