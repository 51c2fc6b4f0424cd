package proxy

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/handoff/handoff/relay/background"
)

// A stream is a series of server-sent events, over one connection or several.
type stream struct {
	lastID string
	retry  time.Duration
}

func isStream(response *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return response.StatusCode == http.StatusOK && kind == "text/event-stream"
}

// read calls use with each message until it returns false, and closes body.
func (s *stream) read(body io.ReadCloser, use func(message) bool) error {
	defer body.Close()
	var data []byte
	id := s.lastID
	err := eachLine(body, func(line []byte) bool {
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			data = append(append(data, value...), '\n')
		case "id":
			id = string(value)
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 32); err == nil {
				s.retry = time.Duration(ms) * time.Millisecond
			}
		}
		if len(line) > 0 {
			return len(data) <= maxMessage
		}
		m, _ := parse(data)
		data, s.lastID = data[:0], id
		return m.JSONRPC == nil || use(m)
	})
	if len(data) > maxMessage {
		return errTooLong
	}
	return err
}

// pause waits as long as the server asked, and reports whether to reconnect.
func (s *stream) pause(ctx context.Context) bool {
	return background.Sleep(ctx, max(cmp.Or(s.retry, time.Second), dialPause))
}

// follow passes on a request's events up to its response. Before 2026-07-28, a
// server that numbers its events may hang up and be asked for the rest.
func (r *remote) follow(ctx context.Context, request message, body io.ReadCloser) error {
	var events stream
	for {
		answered := false
		err := events.read(body, func(m message) bool {
			r.pass(request, m)
			answered = m.answers(request)
			return !answered
		})
		if answered || errors.Is(err, errTooLong) {
			return err
		}
		broken := r.unreachable(cmp.Or(err, io.ErrUnexpectedEOF))
		if events.lastID == "" || r.session.modern() || !events.pause(ctx) {
			return broken
		}
		if body, _ = r.get(ctx, events.lastID); body == nil {
			return broken
		}
	}
}

// listen opens the stream for what the server says unasked, and keeps it open.
// It waits a moment for it, as the next call may make the server use it.
func (r *remote) listen(ctx context.Context) {
	tried := make(chan struct{})
	go func() {
		var events stream
		done := sync.OnceFunc(func() { close(tried) })
		for again := true; again; again = again && events.pause(ctx) {
			var body io.ReadCloser
			body, again = r.get(ctx, events.lastID)
			done()
			if body == nil {
				continue
			}
			err := events.read(body, func(m message) bool {
				r.p.receive(m)
				return true
			})
			if errors.Is(err, errTooLong) { // it would only be sent again
				events.lastID = ""
			}
		}
	}()
	within(optionalTimeout, tried)
}

// get opens a stream. If body is nil, offered says whether a later try might work.
func (r *remote) get(ctx context.Context, lastEventID string) (body io.ReadCloser, offered bool) {
	response, err := r.do(ctx, http.MethodGet, message{}, lastEventID)
	if err != nil {
		return nil, true
	}
	if isStream(response) {
		return response.Body, true
	}
	response.Body.Close()
	return nil, response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusConflict
}
