package doctor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/text/words"
)

// describeRoutes shows each route as it takes effect, which is how to see a
// setting that is valid and yet not what was meant.
func describeRoutes(cfg *config.Config) (findings []api.Finding) {
	for _, name := range slices.Sorted(maps.Keys(cfg.Relay.Routes)) {
		route := cfg.Relay.Routes[name]
		var targets []string
		for _, target := range fixedTargets(route) {
			targets = append(targets, place{target, name}.String())
		}
		if group := route.Group; group != nil {
			members := fmt.Sprintf("the members of the %s group %s", group.Via, group.ID)
			route.People = append(slices.Clone(route.People), members)
			if group.Room == "" {
				targets = append(targets, members)
			}
		}
		text := fmt.Sprintf("%s needs %s\npeople: %s\nsends to: %s", name, words.CountOrNo(route.Approvals, "approval"),
			cmp.Or(strings.Join(route.People, ", "), "whoever has the link"), strings.Join(targets, ", "))
		if route.EscalateTo != "" {
			text += fmt.Sprintf("\nescalates to %s after %s", route.EscalateTo, route.EscalateAfter)
		}
		findings = append(findings, fine(text))
	}
	return findings
}
