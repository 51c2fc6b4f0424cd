package relay

import (
	"slices"

	"github.com/handoff/handoff/relay/api"
)

// A team is the part of the config that can change while the relay runs. It is
// never changed in place: a change publishes a new one.
type team struct {
	People map[string]api.Person
	Routes map[string]api.Route
	Limits api.Limits
	Plans  api.Plans

	names      map[api.User]string // a platform's user to a person's name
	incomplete []string            // the routes whose group's members are unknown
	inHandover []string            // the routes whose group has only just lost its last member

	personLanes map[string][]string // each person's own addresses, by name
	sharedLanes map[string][]string // each route's rooms and links that are nobody's own
}

func (r *Relay) team() *team { return r.currentTeam.Load() }

// Reload replaces the relay's People, Routes, Limits and Plans with those of cfg,
// and ignores the rest. Open requests follow in the background: people who are new
// to a route get them, and the votes of those who have left are dropped. The caller
// must not change cfg's maps afterwards.
func (r *Relay) Reload(cfg Config) { r.setTeam(cfg) }

// setTeam publishes the team in cfg, and has open requests brought in line with it.
func (r *Relay) setTeam(cfg Config) {
	r.roster.mu.Lock()
	defer r.roster.mu.Unlock()
	r.roster.configure(cfg)
	r.publishTeam()
}

// publishTeam builds the team from the roster, whose lock it needs.
func (r *Relay) publishTeam() {
	cfg := r.roster.cfg
	next := &team{People: cfg.People, Routes: cfg.Routes, Limits: cfg.Limits, Plans: cfg.Plans, names: map[api.User]string{}}
	for name, person := range cfg.People {
		for via, id := range person {
			next.names[api.User{Via: via, ID: id}] = name
		}
	}
	r.roster.addMembers(next)
	next.indexLanes(r.lane)
	r.currentTeam.Store(next)
	r.wakeFollowTeam()
}

// wakeFollowTeam asks for another pass over the open requests.
func (r *Relay) wakeFollowTeam() {
	r.teamFollowed.Store(false)
	select {
	case r.teamChanged <- struct{}{}:
	default:
	}
}

// nameOf returns the name of the person behind a platform's user.
func (t *team) nameOf(user api.User) (name string, known bool) {
	name, known = t.names[user]
	return name, known
}

// mayAnswer reports whether a person is on any of the routes.
func (t *team) mayAnswer(person string, routes []string) bool {
	return slices.ContainsFunc(routes, func(route string) bool {
		return slices.Contains(t.Routes[route].People, person)
	})
}

// hasLeft reports whether a person is known to be on none of the routes. They may well
// be in a group that cannot be listed.
func (t *team) hasLeft(person string, routes []string) bool {
	return !t.mayAnswer(person, routes) && !overlap(t.incomplete, routes)
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}
