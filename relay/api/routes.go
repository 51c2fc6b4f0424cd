package api

import "time"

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

// A Group is a set of users that a platform keeps. Its members are people of the
// route that names it. One who is not in the config is named "via:id".
type Group struct {
	Via string // the name of a channel that is a [GroupLister]
	ID  string
	// Room is where the members are asked together. If it is empty, each is asked alone.
	Room string
	// Elsewhere has people's own targets on other channels, each of which is used
	// while that person is a member.
	Elsewhere []Target
}

// Limits protect people from one key. Zero means no limit.
type Limits struct {
	RequestsPerMinute int
	OpenRequests      int
}

// Plans holds each plan's calls a day, zero meaning no limit, and the
// operator's offer to free callers.
type Plans struct {
	FreeCallsPerDay int
	ProCallsPerDay  int
	UpgradeURL      string
	Price           string
}
