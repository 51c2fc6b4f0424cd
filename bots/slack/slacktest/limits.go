package slacktest

import (
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// A slackRate allows a call at each interval, and a burst of them after a rest.
type slackRate struct {
	interval time.Duration
	burst    int
}

// Slack documents the intervals. It allows bursts but gives no size for them.
var slackRates = map[string]slackRate{
	"chat.postMessage":      {time.Second, 5}, // in each channel
	"chat.update":           {time.Minute / 50, 50},
	"conversations.history": {time.Minute / 50, 50},
	"conversations.replies": {time.Minute / 50, 50},
}

// Limit turns on Slack's rate limits: a post a second in each channel, in bursts
// of 5, and 50 calls a minute, which may come at once, for each of chat.update,
// conversations.history and conversations.replies. A call past a limit gets HTTP
// 429 with Retry-After. Earlier calls do not count.
func (s *Server) Limit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.restedAt = map[string]time.Time{}
}

// Refused returns how many calls of a Web API method [Server.Limit] has refused.
func (s *Server) Refused(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refused[method]
}

// throttle counts a call against its limit, and reports whether it refused it.
func (s *Server) throttle(w http.ResponseWriter, method string, args url.Values) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	rate, limited := slackRates[method]
	if !limited || s.restedAt == nil {
		return false
	}
	scope := method
	if method == "chat.postMessage" {
		scope += " " + slackConversation(args.Get("channel"))
	}
	now := time.Now()
	owed := max(s.restedAt[scope].Sub(now), 0) + rate.interval
	wait := owed - time.Duration(rate.burst)*rate.interval
	if wait <= 0 {
		s.restedAt[scope] = now.Add(owed)
		return false
	}
	s.refused[method]++
	w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusTooManyRequests)
	slackWrite(w, slackResult{Error: "ratelimited"})
	return true
}
