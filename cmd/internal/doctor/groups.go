package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay/api"
)

// checkGroups lists each group on a channel, and compares its size with the route's quorum.
func checkGroups(ctx context.Context, cfg *config.Config, via string) (findings []api.Finding) {
	for _, name := range slices.Sorted(maps.Keys(cfg.Relay.Routes)) {
		route := cfg.Relay.Routes[name]
		if route.Group == nil || route.Group.Via != via {
			continue
		}
		members, finding := cfg.DiagnoseGroup(ctx, route.Group)
		findings = append(findings, finding)
		voters := len(members)
		for _, person := range route.People {
			if !slices.Contains(members, cfg.Relay.People[person][via]) {
				voters++
			}
		}
		if finding.Severity == api.Fine && voters < route.Approvals {
			findings = append(findings, problem(fmt.Sprintf("the route %q needs %d approvals, but only %d can answer", name, route.Approvals, voters),
				"add people to its group, or lower approvals"))
		}
	}
	return findings
}

// fixedTargets returns the targets of a route that do not depend on who is in its group.
func fixedTargets(route api.Route) []api.Target {
	if group := route.Group; group != nil && group.Room != "" {
		if room := (api.Target{Via: group.Via, Address: group.Room}); !slices.Contains(route.Targets, room) {
			return append(slices.Clone(route.Targets), room)
		}
	}
	return route.Targets
}
