package mcpserver

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

const (
	// smallBody costs about as much as its connection, and needs no reservation.
	// So no number of large uploads can delay an ordinary call.
	smallBody = 16 << 10
	// uploadTimeout runs from when there is room for a large body.
	uploadTimeout = 30 * time.Second
)

// readBody returns the request's body, and a function that gives back the room
// reserved for it. Call that even after an error.
func readBody(w http.ResponseWriter, r *http.Request, agent *relay.Agent) (body []byte, release func(), err error) {
	release = func() {}
	size := r.ContentLength
	if size > api.MaxBody {
		return nil, release, &http.MaxBytesError{Limit: api.MaxBody}
	}
	source := http.MaxBytesReader(w, r.Body, api.MaxBody)
	if size <= smallBody { // or unknown
		if body, err = io.ReadAll(io.LimitReader(source, smallBody+1)); err != nil || len(body) <= smallBody {
			return body, release, err
		}
		size = api.MaxBody
	}
	reserved, err := agent.Reserve(r.Context(), size)
	if err != nil {
		return nil, release, err
	}
	if r.ContentLength < 0 {
		// The deadline stays as it is: the body may have ended, and a new one would
		// then cut off the waiting call.
		rest, err := io.ReadAll(source)
		return append(body, rest...), reserved, err
	}
	// net/http lifts the deadline at the body's end.
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadTimeout)) // if unsupported, the server's own applies
	body = make([]byte, size)
	_, err = io.ReadFull(source, body)
	return body, reserved, err
}

// refuseBody answers an error of readBody.
func refuseBody(w http.ResponseWriter, err error) {
	// Not 429, which ask, hook and gate take for the relay's last word.
	if busy, ok := errors.AsType[*api.Error](err); ok {
		setRetryAfter(w, busy)
		writeJSON(w, http.StatusServiceUnavailable, errorBody{errorDetail{busy.Code, busy.Message}})
	} else if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		writeInvalid(w, http.StatusRequestEntityTooLarge, "the body is over 4 MiB: send less, such as a smaller screenshot")
	} else {
		writeInvalid(w, http.StatusBadRequest, "the body did not arrive whole and in time: send it again")
	}
}
