package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"

	"github.com/handoff/handoff/relay/api"
)

type errorBody struct {
	Error errorDetail `json:"error"`
}

type errorDetail struct {
	Code    api.Code `json:"code" jsonschema:"invalid_argument, unauthorized, forbidden, not_found, conflict, rate_limited or internal."`
	Message string   `json:"message" jsonschema:"The cause, and what to do next."`
}

func writeJSON[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // fails only if the caller has gone
}

// refusal returns what the caller may be told of err. A fault is logged here,
// once, and shown without its details.
func (s *server) refusal(ctx context.Context, err error) *api.Error {
	if refusal, ok := errors.AsType[*api.Error](err); ok {
		return refusal
	}
	if ctx.Err() == nil {
		s.log.Error("a call failed", "error", err)
	}
	return &api.Error{Code: api.Internal, Message: "the relay could not complete the call: try again shortly, and tell its operator if this goes on"}
}

func (s *server) writeError(w http.ResponseWriter, r *http.Request, err error) {
	refusal := s.refusal(r.Context(), err)
	status := http.StatusInternalServerError
	switch refusal.Code {
	case api.InvalidArgument:
		status = http.StatusBadRequest
	case api.Unauthorized:
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", `Bearer realm="handoff"`)
	case api.Forbidden:
		status = http.StatusForbidden
	case api.NotFound:
		status = http.StatusNotFound
	case api.Conflict:
		status = http.StatusConflict
	case api.RateLimited:
		status = http.StatusTooManyRequests
		setRetryAfter(w, refusal)
	}
	writeJSON(w, status, errorBody{errorDetail{refusal.Code, refusal.Message}})
}

func setRetryAfter(w http.ResponseWriter, refusal *api.Error) {
	w.Header().Set("Retry-After", strconv.Itoa(max(1, int(refusal.RetryAfter.Seconds()))))
}

func writeInvalid(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, errorBody{errorDetail{api.InvalidArgument, message}})
}
