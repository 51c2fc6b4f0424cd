package relay

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// SendReport queues the summary of the week for a route, as a notice in the
// relay's own name. A running relay sends it.
func (o *Operator) SendReport(ctx context.Context, since time.Time, route string) (week history.Week, deliveries []api.Delivery, err error) {
	routes := o.r.team().Routes
	if _, ok := routes[route]; !ok {
		return history.Week{}, nil, api.Invalid("the config has no route %q: give one of: %s", route, strings.Join(slices.Sorted(maps.Keys(routes)), ", "))
	}
	if week, err = o.Week(ctx, since); err != nil {
		return history.Week{}, nil, err
	}
	err = o.r.write(ctx, func(t *tx) (err error) {
		if deliveries, err = t.queueNotice(t.routeTargets(route), "", week.Summary); err != nil {
			return err
		}
		if !(api.Notified{Deliveries: deliveries}).Queued() {
			return api.Refuse(api.Conflict, "the route %s has nobody to send to: give it people, a channel or a webhook in the config", route)
		}
		return t.audit(keyEvent("report.sent", "", byOperator()))
	})
	return week, deliveries, err
}
