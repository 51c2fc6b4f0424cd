package relay

import (
	"context"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/team"
)

func (r *Relay) team() *team.Team { return r.roster.Team() }

// Reload replaces the relay's People, Routes, Limits and Plans with those of cfg,
// and ignores the rest. Open requests follow in the background: people who are new
// to a route get them, and the votes of those who have left are dropped. The caller
// must not change cfg's maps afterwards.
func (r *Relay) Reload(cfg Config) {
	r.roster.Configure(team.Config{People: cfg.People, Routes: cfg.Routes, Limits: cfg.Limits, Plans: cfg.Plans})
}

// LoadGroups lists the members of the routes' groups that are due for it. Call it
// before taking calls, so that the first request finds them. [Relay.Run] keeps the
// lists fresh, and retries and logs what failed here.
func (r *Relay) LoadGroups(ctx context.Context, channels map[string]api.Channel) error {
	return r.roster.LoadGroups(ctx, channels)
}

// GroupChanged takes a platform's word that a group has changed. The change counts at
// once, and the members are listed again. It does not block, and it
// ignores a group that no route has.
func (d *Desk) GroupChanged(via, group string, added, removed []string) {
	d.r.roster.GroupChanged(via, group, added, removed)
}

// wakeFollowTeam asks for another pass over the open requests.
func (r *Relay) wakeFollowTeam() {
	r.teamFollowed.Store(false)
	select {
	case r.teamChanged <- struct{}{}:
	default:
	}
}
