package slacktest

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// A Fault is one way for a Web API call to go wrong.
// The zero Fault lets a call through, so that a later one can fail.
type Fault struct {
	Error      string // an error word, sent with HTTP 200
	Status     int    // an HTTP status
	RetryAfter int    // seconds, sent with HTTP 429
	Hang       bool   // no reply until the caller gives up
	Applied    bool   // the call takes effect all the same, so only its response is lost
	Always     bool   // for every later call too, until the next Fail
}

// Fail sets what the next calls of a Web API method meet, a fault for each.
// With none, the method works again.
func (s *Server) Fail(method string, faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[method] = faults
}

// Calls returns when a Web API method was called, failed calls included.
func (s *Server) Calls(method string) []time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls[method])
}

// Skew sets how far Slack's clock is ahead of this machine's. Timestamps never
// go back, so set a negative skew before anything else happens.
func (s *Server) Skew(ahead time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skew = ahead
}

// misbehave counts a call, and reports whether a fault has dealt with it.
func (s *Server) misbehave(w http.ResponseWriter, r *http.Request, method string, args url.Values) bool {
	s.mu.Lock()
	s.calls[method] = append(s.calls[method], time.Now())
	faults := s.faults[method]
	if len(faults) > 0 && !faults[0].Always {
		s.faults[method] = faults[1:]
	}
	if len(faults) > 0 && faults[0].Applied {
		s.call(method, args)
	}
	s.mu.Unlock()
	if len(faults) == 0 || faults[0] == (Fault{}) {
		return false
	}
	switch fault := faults[0]; {
	case fault.Hang:
		select {
		case <-r.Context().Done():
		case <-s.closed:
		}
		w.WriteHeader(http.StatusGatewayTimeout)
	case fault.RetryAfter > 0:
		w.Header().Set("Retry-After", strconv.Itoa(fault.RetryAfter))
		w.WriteHeader(http.StatusTooManyRequests)
	case fault.Status != 0:
		w.WriteHeader(fault.Status)
	default:
		slackWrite(w, slackResult{Error: fault.Error})
	}
	return true
}
