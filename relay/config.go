package relay

import (
	"log/slog"
	"time"
)

// Config is what a relay is opened with.
type Config struct {
	// DatabaseURL selects Postgres. Without it the relay keeps an SQLite file,
	// and a master key unless MasterKey is given, in DataDir.
	DatabaseURL string
	DataDir     string
	// DatabaseConnections is the most that the relay opens to Postgres: at least 4,
	// or 17 if zero.
	DatabaseConnections int
	// MustExist makes a missing SQLite file an error that wraps [io/fs.ErrNotExist],
	// where Open would otherwise create it.
	MustExist bool
	MasterKey []byte // 32 bytes; required with Postgres

	PublicURL string        // the base of links, with no final slash
	CodeTTL   time.Duration // how long a code waits to be read; 10 minutes if zero
	Retention time.Duration // how long settled requests are kept; 90 days if zero

	People map[string]Person
	Routes map[string]Route

	// OutboundAllow lists the private networks (CIDR or one address) and the
	// host:port pairs that agent-supplied URLs may reach.
	OutboundAllow []string

	Limits    Limits
	Anonymous Anonymous
	Plans     Plans

	Hooks Hooks
	Log   *slog.Logger     // nothing is logged if nil
	Now   func() time.Time // time.Now if nil
}

// A Person maps a channel's name to that person's address on it.
type Person map[string]string

// A Route lists the people who may answer, and where to reach them.
type Route struct {
	People       []string
	Targets      []Target
	Group        *Group // its members are people of the route too; may be nil
	TypedReplies bool
	// Approvals is how many people must approve; zero counts as one.
	Approvals     int
	RemindAfter   time.Duration // no reminder if zero
	EscalateAfter time.Duration
	EscalateTo    string // no escalation if empty
}

// A Target is one place to which a route sends each request.
type Target struct {
	Via     string // the name of a channel
	Address string
	// Person is set when the address is that person's own. Without it the
	// target is a shared room or, with Link, a link that is nobody's own.
	Person string
	// Link is set for a channel that sends a one-tap link in place of buttons.
	Link bool
}

// Limits protect people from one key. Zero means no limit.
type Limits struct {
	RequestsPerMinute int
	OpenRequests      int
}

// Anonymous says what callers without a key may do.
type Anonymous struct {
	Enabled bool
	Signup  bool
	// Route, if set, lets keyless and free callers' handoffs reach people.
	Route string
}

// Plans holds each plan's calls a day, zero meaning no limit, and the
// operator's offer to free callers.
type Plans struct {
	FreeCallsPerDay int
	ProCallsPerDay  int
	UpgradeURL      string
	Price           string
}
