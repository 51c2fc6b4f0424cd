package relay

import (
	"strings"

	"github.com/handoff/handoff/relay/api"
)

// checkRequester names the person that requested_by stands for, if there is one.
func (a *Agent) checkRequester(d *draft, ask api.Ask) error {
	if d.RequestedBy = strings.TrimSpace(ask.RequestedBy); d.RequestedBy == "" {
		return nil
	}
	d.Requester = a.r.team().WhoGoesBy(d.RequestedBy)
	return api.CheckText("requested_by", ask.RequestedBy, api.MaxName)
}
