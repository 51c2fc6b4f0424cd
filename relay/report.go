package relay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

const reportPeriod = 7 * day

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
	db, since := a.r.db.Read(ctx), a.r.now().Add(-reportPeriod)
	report := Report{ByKind: map[string]int{}, BySite: map[string]int{}}
	if err := report.count(db, a.key.Name, since); err != nil {
		return Report{}, err
	}
	if err := report.time(db, a.key.Name, since); err != nil {
		return Report{}, err
	}
	report.Summary = report.summary(a.key.Name)
	return report, nil
}

func (report *Report) count(db *gorm.DB, keyName string, since models.Time) error {
	var groups []struct {
		Kind, Site              string
		Sent, Watched, Answered int
	}
	err := db.Raw(`SELECT kind, site, count(*) AS sent, 0 AS watched, count(nullif(answered_at, 0)) AS answered
			FROM requests WHERE key_name = ? AND created_at >= ? GROUP BY kind, site
		UNION ALL SELECT kind, site, 0, count(*), 0
			FROM sightings WHERE key_name = ? AND at >= ? GROUP BY kind, site`, keyName, since, keyName, since).Scan(&groups).Error
	for _, g := range groups {
		report.Sent += g.Sent
		report.WouldRequest += g.Watched
		report.Answered += g.Answered
		report.ByKind[g.Kind] += g.Sent + g.Watched
		if g.Site != "" {
			report.BySite[g.Site] += g.Sent + g.Watched
		}
	}
	return err
}

// time finds the median and the 90th percentile, by nearest rank.
func (report *Report) time(db *gorm.DB, keyName string, since models.Time) error {
	if report.Answered == 0 {
		return nil
	}
	for percent, into := range map[int]*float64{50: &report.MedianAnswerSeconds, 90: &report.P90AnswerSeconds} {
		var millis int64
		rank := (report.Answered*percent + 99) / 100
		err := db.Raw(`SELECT answered_at - created_at AS took FROM requests
			WHERE key_name = ? AND created_at >= ? AND answered_at > 0 ORDER BY took DESC LIMIT 1 OFFSET ?`,
			keyName, since, report.Answered-rank).Scan(&millis).Error
		if err != nil {
			return err
		}
		*into = float64(millis) / 1000
	}
	return nil
}

func (report *Report) summary(keyName string) string {
	total := report.Sent + report.WouldRequest
	if total == 0 {
		return fmt.Sprintf("In the last 7 days, %s never needed a person.", keyName)
	}
	var kinds, sites []string
	for _, kind := range mostFirst(report.ByKind) {
		kinds = append(kinds, counted(report.ByKind[kind], Kind(kind).rules().noun))
	}
	for _, site := range mostFirst(report.BySite)[:min(3, len(report.BySite))] {
		sites = append(sites, fmt.Sprintf("%s (%d)", site, report.BySite[site]))
	}

	sentences := []string{fmt.Sprintf("In the last 7 days, %s needed a person %s: %s.", keyName, counted(total, "time"), listed(kinds))}
	if len(sites) > 0 {
		sentences = append(sentences, "It got stuck most on "+listed(sites)+".")
	}
	if report.Sent > 0 {
		sentences = append(sentences, fmt.Sprintf("People answered %d of the %s sent to them.", report.Answered, counted(report.Sent, "request")))
	}
	if report.Answered > 0 {
		sentences = append(sentences, fmt.Sprintf("A typical answer took %s, and nine in ten came within %s.",
			inWords(seconds(report.MedianAnswerSeconds)), inWords(seconds(report.P90AnswerSeconds))))
	}
	if report.WouldRequest > 0 {
		sentences = append(sentences, fmt.Sprintf("%s reached nobody, because the key was watch-only; on the pro plan a person would have been asked.",
			counted(report.WouldRequest, "request")))
	}
	return strings.Join(sentences, " ")
}

func mostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}
