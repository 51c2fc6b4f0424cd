package gateway

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"
)

// The gateway's close codes that call for more than a resume.
const (
	closeNoSession       = 4003
	closeBadToken        = 4004
	closeBadSequence     = 4007
	closeSessionTimedOut = 4009
	closeBadShard        = 4010
	closeIntentRefused   = 4014
)

// maxResumes is how many resumes in a row may fail before the session is given up.
const maxResumes = 3

// A closeError is the code with which the gateway refused a login. The library
// hides the code of a later close, but a permanent cause recurs at the next login.
type closeError int

func (e closeError) Error() string {
	return fmt.Sprintf("Discord closed the connection (%d)", int(e))
}

// An OpenError says why the gateway could not be reached.
type OpenError struct {
	Err          error         // safe to log and to show at /readyz
	Unauthorized bool          // the REST API refused the token
	RetryAfter   time.Duration // set for a rate limit
}

func (e *OpenError) Error() string { return e.Err.Error() }

// fatalReason returns what the operator must do, if err is one that Discord forbids
// reconnecting after.
func fatalReason(err error) string {
	const badToken = "Discord refused discord.bot_token (%d): copy a new token from the Bot page of the developer portal, and restart"
	if refusal, ok := errors.AsType[*OpenError](err); ok && refusal.Unauthorized {
		return fmt.Sprintf(badToken, http.StatusUnauthorized)
	}
	switch code, _ := errors.AsType[closeError](err); {
	case code == closeBadToken:
		return fmt.Sprintf(badToken, int(code))
	case code >= closeBadShard && code <= closeIntentRefused:
		return fmt.Sprintf("Discord refused the bot's shard, version or intents (%d): give handoff an application of its own, update it, and restart", int(code))
	}
	return ""
}

// identifyGap is the time in which Discord lets one session of a token start. Any
// other, such as that of a replica which starts at the same time, gets Invalid
// Session (op 9).
const identifyGap = 5 * time.Second

// requiredWait returns how long Discord wants the bot to stay away after err.
func requiredWait(err error) time.Duration {
	if refusal, ok := errors.AsType[*OpenError](err); ok {
		return refusal.RetryAfter
	}
	if errors.Is(err, errIdentifyRefused) {
		return identifyGap
	}
	return 0
}

// A resumeHost is where Discord wants a session resumed, which the library
// ignores. It gets one try for each connection lost, so that a host which is down
// does not keep the bot from the main one.
type resumeHost struct {
	mu    sync.Mutex
	host  string
	tried bool
}

// update takes the data of READY, which names the host, or of RESUMED.
func (r *resumeHost) update(data json.RawMessage) {
	var ready struct {
		URL string `json:"resume_gateway_url"`
	}
	_ = json.Unmarshal(data, &ready) // With no host, the main one will do.
	r.mu.Lock()
	defer r.mu.Unlock()
	if u, err := url.Parse(ready.URL); err == nil && u.Host != "" {
		r.host = u.Host
	}
	r.tried = false
}

func (r *resumeHost) forget() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.host = ""
}

// proxy points the handshake at the resume host. It is the dialer's Proxy
// function, as no other hook runs before the host is dialled.
func (r *resumeHost) proxy(handshake *http.Request) (*url.URL, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.host != "" && !r.tried {
		handshake.URL.Host, handshake.Host, r.tried = r.host, r.host, true
	}
	return http.ProxyFromEnvironment(handshake)
}

// Discord resets a token that identifies 1000 times in a day. At this pace three
// replicas can fail all day long.
const (
	identifyEvery = 5 * time.Minute
	identifyBurst = 20
)

// An identifyBudget is a token bucket for new sessions, kept as the time at
// which it will be full again.
type identifyBudget struct{ full time.Time }

func (b *identifyBudget) spend(now time.Time) {
	if b.full.Before(now) {
		b.full = now
	}
	b.full = b.full.Add(identifyEvery)
}

// wait returns how long it is until the budget is no longer overdrawn.
func (b *identifyBudget) wait(now time.Time) time.Duration {
	if allowed := b.full.Add(-identifyBurst * identifyEvery); allowed.After(now) {
		return allowed.Sub(now)
	}
	return 0
}
