package relay

import (
	"cmp"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
)

// routeFor returns where a call goes. A route that has left the config is returned
// all the same, and reaches nobody.
func (a *Agent) routeFor(rule policy.Decision) string { return cmp.Or(rule.Route, a.key.Route) }

// routeDraft sends a request where the policy says. Whoever holds a link can answer,
// so an address of the agent's choosing would be a way around that route.
func (c call) routeDraft(d *draft) error {
	if c.rule.Route != "" && c.rule.Outcome != policy.Deny && len(d.notify) > 0 {
		return api.Refuse(api.Forbidden, "this key's policy chooses who answers this request: leave out %s", d.notify[0].name)
	}
	d.route = c.routeFor(c.rule)
	return nil
}
