package history

import (
	"context"
	"slices"
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/text/words"
)

const (
	defaultUnaskedPage = 100
	maxUnaskedPage     = 1000
)

// An UnaskedFilter selects tool calls that nobody was asked about. Its zero value
// selects the newest 100.
type UnaskedFilter struct {
	Key, Session string
	Since, Until time.Time // Until is not included
	Before       string    // the Next of the page before
	Limit        int       // calls, at most 1,000
}

// An UnaskedPage is a run of consecutive calls, grouped by key and session. The
// session with the newest call is first, and one may go on in the next page.
type UnaskedPage struct {
	Sessions []UnaskedSession `json:"sessions"`
	Next     string           `json:"next,omitempty"` // empty on the last page
}

// An UnaskedSession is one key's calls in one conversation, newest first.
type UnaskedSession struct {
	Key     string        `json:"key"`
	Session string        `json:"session,omitempty"` // the agent's text; empty if its client names none
	Project string        `json:"project,omitempty"` // of the newest call
	Calls   []UnaskedCall `json:"calls"`
}

// An UnaskedCall is a tool call that the policy, a limit or a grant decided.
// Tool, Summary and Project are the agent's text.
type UnaskedCall struct {
	At      time.Time `json:"at"`
	Outcome string    `json:"outcome"` // allowed, passed (to the client), granted or denied
	Rule    string    `json:"rule,omitempty"`
	Person  string    `json:"person,omitempty"` // whose grants covered it
	Tool    string    `json:"tool"`
	Summary string    `json:"summary"`
	Project string    `json:"project,omitempty"`
}

// Unasked lists the tool calls that nobody was asked about, while retention lasts.
func (h *Reader) Unasked(ctx context.Context, filter UnaskedFilter) (UnaskedPage, error) {
	limit := defaultUnaskedPage
	if filter.Limit > 0 {
		limit = min(filter.Limit, maxUnaskedPage)
	}
	query := h.db.Read(ctx).Where(&models.CallDetail{KeyName: words.Clean(filter.Key), Session: words.Clean(filter.Session)})
	if !filter.Since.IsZero() { // the bound on the id ends the scan
		query = query.Where("at >= ? AND id >= ?", models.At(filter.Since), models.FirstID(models.At(filter.Since)))
	}
	if !filter.Until.IsZero() {
		query = query.Where("at < ?", models.At(filter.Until))
	}
	if filter.Before != "" {
		query = query.Where("id < ?", words.Clean(filter.Before))
	}
	var rows []models.CallDetail
	if err := query.Order("id DESC").Limit(limit + 1).Find(&rows).Error; err != nil {
		return UnaskedPage{}, err
	}
	var page UnaskedPage
	if len(rows) > limit {
		rows, page.Next = rows[:limit], rows[limit-1].ID
	}
	outcomes := map[string]string{"tool_call.allowed": "allowed", "tool_call.passed": "passed", "tool_call.denied": "denied", "grant.used": "granted"}
	for _, row := range rows {
		row = maskedDetail(row)
		i := slices.IndexFunc(page.Sessions, func(s UnaskedSession) bool { return s.Key == row.KeyName && s.Session == row.Session })
		if i < 0 {
			i = len(page.Sessions)
			page.Sessions = append(page.Sessions, UnaskedSession{Key: row.KeyName, Session: row.Session, Project: row.Project})
		}
		page.Sessions[i].Calls = append(page.Sessions[i].Calls, UnaskedCall{
			At: row.At.UTC(), Outcome: outcomes[row.Event], Rule: row.Rule, Person: row.Person,
			Tool: row.Tool, Summary: row.Summary, Project: row.Project,
		})
	}
	return page, nil
}
