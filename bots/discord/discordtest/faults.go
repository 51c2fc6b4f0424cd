package discordtest

import (
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Call is a REST call that the stand-in received.
type Call struct {
	Method string
	Path   string // such as /channels/1/messages
	Body   string // its JSON, without any files
	At     time.Time
}

// A Fault makes one REST call fail.
type Fault struct {
	// The fault strikes the next call with this method whose path holds Path.
	Method, Path string
	// Status is the response's. With none, the call hangs until the bot gives up.
	Status int
	// Code is Discord's JSON error code.
	Code       int
	RetryAfter time.Duration
	// HTML makes the response a proxy's error page.
	HTML bool
	// Applied lets the call take effect, so that only its response is lost.
	Applied bool
}

// Calls returns the REST calls so far with a method whose paths hold path.
func (d *Server) Calls(method, path string) []Call {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.calls), func(c Call) bool { return !c.is(method, path) })
}

func (c Call) is(method, path string) bool {
	return c.Method == method && strings.Contains(c.Path, path)
}

// Fail queues faults, each of which strikes once.
func (d *Server) Fail(faults ...Fault) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, f := range faults {
		d.faults = append(d.faults, &f)
	}
}

// Skew sets how far Discord's clock is ahead of this machine's. Ids never go
// back, so set a negative skew before anything else happens.
func (d *Server) Skew(ahead time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.skew = ahead
}

// CloseDMs makes a user refuse the bot's messages.
func (d *Server) CloseDMs(user string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dm(user).closed = true
}

func (d *Server) takeFault(call Call) *Fault {
	for i, f := range d.faults {
		if call.is(f.Method, f.Path) {
			d.faults = slices.Delete(d.faults, i, i+1)
			return f
		}
	}
	return nil
}

func (d *Server) fail(w http.ResponseWriter, r *http.Request, f *Fault) {
	if f.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(f.RetryAfter.Seconds()))))
	}
	switch {
	case f.Status == 0:
		select {
		case <-r.Context().Done():
		case <-d.closed:
		}
		panic(http.ErrAbortHandler)
	case f.HTML:
		w.WriteHeader(f.Status)
		_, _ = io.WriteString(w, "<html><body>Try again later.</body></html>") // The bot may have hung up.
	case f.RetryAfter > 0:
		discordResponse{f.Status, discordRateLimit{RetryAfter: f.RetryAfter.Seconds()}}.write(w)
	default:
		discordRefusal(f.Status, f.Code, "Refused "+r.URL.Path).write(w)
	}
}

// An Outage is a way for the gateway to lose its connections.
type Outage int

// The outages of [Server.Disconnect].
const (
	Drop       Outage = iota // the socket closes; the session can be resumed
	Forget                   // the socket closes, and the session is gone
	Reconnect                // op 7
	Invalidate               // op 9
	Stall                    // the socket stays open, and nothing more comes
)

// Disconnect cuts off every connection to the gateway.
func (d *Server) Disconnect(how Outage) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, s := range d.sessions {
		s.socket = nil
	}
	if how == Forget || how == Invalidate {
		clear(d.sessions)
	}
	for s := range d.sockets {
		switch how {
		case Drop, Forget:
			s.drop()
		case Reconnect:
			s.send(discordFrame{Op: discordOpReconnect})
		case Invalidate:
			s.send(discordFrame{Op: discordOpInvalidSession, Data: discordJSON(false)})
		case Stall:
			s.login.Silent = true
		}
	}
}

// A Login makes one new connection to the gateway go wrong.
type Login struct {
	Silent    bool // no Hello comes
	Reconnect bool // op 7 comes in place of Hello
	Invalid   bool // each Identify or Resume gets op 9
	CloseCode int  // an Identify or Resume gets this close code
}

// FailLogins queues faults for the next connections, one each.
func (d *Server) FailLogins(logins ...Login) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.logins = append(d.logins, logins...)
}

// SetHeartbeat sets the interval that later connections are told to keep.
func (d *Server) SetHeartbeat(interval time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.heartbeat = interval
}
