package relay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/report"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/toolcall"
)

// maxWeekReasons is how many reasons for asking a [Week] lists.
const maxWeekReasons = 10

// A Week sums up all keys from Since to Until. Requests count only while retention keeps them.
type Week struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Report has the summary, the kinds and sites, and the times to answer.
	api.Report
	ByKey map[string]int `json:"by_key"` // as ByKind
	// Days runs from the day of Since to today, in UTC, with no gaps. It starts later
	// if retention has left nothing of the days before.
	Days    []WeekDay   `json:"days"`
	Calls   CallCounts  `json:"calls"`
	Reasons []AskReason `json:"reasons"` // the commonest first
}

// A WeekDay counts the requests made on one day by their status.
type WeekDay struct {
	Date     time.Time          `json:"date"`
	ByStatus map[api.Status]int `json:"by_status"`
}

// CallCounts says what became of the tool calls that were judged.
type CallCounts struct {
	Total int `json:"total"`
	// NeededNobody is Allowed, Passed and Granted together.
	NeededNobody int `json:"needed_nobody"`
	Allowed      int `json:"allowed"` // by the policy
	Passed       int `json:"passed"`  // left to the agent's client
	Granted      int `json:"granted"` // covered by a grant
	Asked        int `json:"asked"`
	Denied       int `json:"denied"` // by the policy, a limit or a pause
}

// An AskReason is why some of one key's calls of one tool asked a person. Tool, Why
// and Needs may hold agent text, which has no credential.
type AskReason struct {
	Key   string `json:"key"`
	Tool  string `json:"tool"`
	Why   string `json:"why"`
	Count int    `json:"count"`
	// Needs is what the policy would have to allow. It is empty for a call that always asks.
	Needs []toolcall.Need `json:"needs,omitempty"`
	// HasPreset reports whether the key's policy extends a preset.
	HasPreset bool `json:"-"`
}

// Week sums up the time since then or, for the zero time, the last seven days.
func (o *Operator) Week(ctx context.Context, since time.Time) (Week, error) {
	now := o.r.now()
	from := now.Add(-report.Period)
	if !since.IsZero() {
		from = max(1, models.At(since))
	}
	if from > now {
		return Week{}, api.Invalid("the report would start in the future: give an earlier time, such as 7d")
	}
	team, err := report.BuildTeam(o.r.db.Read(ctx), from, func(kind string) string { return api.Kind(kind).Rules().Noun })
	if err != nil {
		return Week{}, err
	}
	week := Week{Since: from.UTC(), Until: now.UTC(), Report: api.Report(team.Week), ByKey: team.ByKey, Calls: CallCounts(team.Calls)}
	first := max(from, now.Add(-o.r.cfg.Retention)).UTC().Truncate(day)
	for _, outcome := range team.Outcomes {
		if date := outcome.Date(); date.Before(first) {
			first = date
		}
	}
	for date := first; !date.After(week.Until); date = date.Add(day) {
		week.Days = append(week.Days, WeekDay{date, map[api.Status]int{}})
	}
	for _, outcome := range team.Outcomes {
		// Another replica's clock may be past midnight already.
		i := min(int(outcome.Date().Sub(first)/day), len(week.Days)-1)
		week.Days[i].ByStatus[api.Status(outcome.Status)] += outcome.Requests
	}
	week.Reasons, err = o.askReasons(ctx, from)
	return week, err
}

// askReasons reads what prompts said and offered, as the policy may have changed since.
func (o *Operator) askReasons(ctx context.Context, since models.Time) ([]AskReason, error) {
	const columns = "key_name, tool_name, tool_why, tool_grants, tool_needs, tool_any_code"
	var groups []struct {
		models.Request
		Calls int
	}
	err := o.r.db.Read(ctx).Table("requests").Select(columns+", count(*) AS calls").
		Where(report.AnyKey+" AND created_at >= ? AND tool_name <> ''", since).
		Group(columns).Order("calls DESC, " + columns).Limit(maxWeekReasons).Scan(&groups).Error
	if err != nil {
		return nil, err
	}
	reasons := make([]AskReason, len(groups))
	for i, g := range groups {
		key, err := o.Key(ctx, g.KeyName)
		if err != nil {
			return nil, err
		}
		stored, err := policy.Load(key.Policy)
		reasons[i] = AskReason{
			Key: g.KeyName, Tool: secrets.Text(g.ToolName), Why: cmp.Or(secrets.Text(g.ToolWhy), "the policy asks for approval"), Count: g.Calls,
			Needs: toolcall.WithoutCredentials(toolcall.OfferedNeeds(g.ToolName, g.ToolGrants, g.ToolNeeds, g.ToolAnyCode)), HasPreset: err == nil && stored.HasPreset(),
		}
	}
	return reasons, nil
}

// SendReport queues the summary of [Operator.Week] for a route, as a notice in the
// relay's own name. A running relay sends it.
func (o *Operator) SendReport(ctx context.Context, since time.Time, route string) (week Week, deliveries []api.Delivery, err error) {
	routes := o.r.team().Routes
	if _, ok := routes[route]; !ok {
		return Week{}, nil, api.Invalid("the config has no route %q: give one of: %s", route, strings.Join(slices.Sorted(maps.Keys(routes)), ", "))
	}
	if week, err = o.Week(ctx, since); err != nil {
		return Week{}, nil, err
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
