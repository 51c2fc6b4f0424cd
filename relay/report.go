package relay

import (
	"context"

	"github.com/handoff/handoff/relay/internal/report"
)

// A Report is the result of weekly_report.
type Report struct {
	Summary      string         `json:"summary" jsonschema:"The week in plain English, to forward to the agent's owner."`
	ByKind       map[string]int `json:"by_kind" jsonschema:"Blocked steps by kind, watch-only calls included."`
	BySite       map[string]int `json:"by_site" jsonschema:"Blocked steps by site, where one was given."`
	Sent         int            `json:"sent" jsonschema:"Requests that were made to people."`
	WouldRequest int            `json:"would_request" jsonschema:"Watch-only calls, which reached nobody."`
	Answered     int            `json:"answered" jsonschema:"Requests that a person answered, yes or no."`

	MedianAnswerSeconds float64 `json:"median_answer_seconds" jsonschema:"Half of the answers took at most this long; 0 if there were none."`
	P90AnswerSeconds    float64 `json:"p90_answer_seconds" jsonschema:"Nine in ten took at most this long; 0 if there were none."`
}

// Report sums up the key's last seven days. It sends nothing.
func (a *Agent) Report(ctx context.Context) (Report, error) {
	c := a.checkPolicy(toolWeeklyReport, struct{}{})
	if a.keyless() {
		return Report{}, c.failed(ctx, refuse(Unauthorized, "weekly_report needs a key, free or pro: send it as Authorization: Bearer KEY"))
	}
	if err := c.write(ctx, c.count); err != nil {
		return Report{}, err
	}
	week, err := report.Build(a.r.db.Read(ctx), a.key.Name, a.r.now(), func(kind string) string { return Kind(kind).rules().noun })
	return Report(week), err
}
