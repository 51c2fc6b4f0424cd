package relay

import (
	"context"
	"slices"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/secrets"
	"github.com/handoff/handoff/relay/text/words"
	"github.com/handoff/handoff/relay/toolcall"
)

// maskedDetail masks the agent's text in a row. An earlier release masked less.
func maskedDetail(d models.CallDetail) models.CallDetail {
	api.MaskTexts(new(secrets.Masker), &d.Summary, &d.Tool, &d.Session, &d.Project)
	return d
}

// auditUnasked stores the events of a call that nobody was asked about, and one
// row of details for them. Neither insert costs a round trip of its own.
func (c *toolCall) auditUnasked(t *tx, events ...models.AuditEvent) error {
	if c.summary == "" {
		c.summary = toolcall.Summary(c.Use())
	}
	id := t.newRowID()
	var people []string
	for i, e := range events {
		events[i].DetailID = id
		if !slices.Contains(people, e.Person) {
			people = append(people, e.Person)
		}
	}
	err := t.ExecLater("INSERT INTO call_details (id, at, key_name, event, rule, person, tool, summary, session, project) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		id, t.now, c.key.Name, events[0].Event, c.rule.Pattern, strings.Join(people, ", "),
		secrets.Text(c.ToolName), c.summary, secrets.Text(c.Origin.Session), words.Shorten(secrets.Text(c.Use().ProjectFolder()), toolcall.MaxSummary))
	if err != nil {
		return err
	}
	return t.audit(events...)
}

func (r *Relay) purgeCallDetails(ctx context.Context) (err error) {
	for deleted := int64(purgeBatch); deleted == purgeBatch && err == nil; {
		err = r.write(ctx, func(t *tx) error {
			old := t.Model(&models.CallDetail{}).Select("id").
				Where("id < ?", models.FirstID(t.now.Add(-r.cfg.Retention))).Limit(purgeBatch).Clauses(store.SkipLocked())
			result := t.Where("id IN (?)", old).Delete(&models.CallDetail{})
			deleted = result.RowsAffected
			return result.Error
		})
	}
	return err
}

// addDetails gives each event what is still stored of its call or its request.
// The events are those made from rows, in the same order.
func (r *Relay) addDetails(ctx context.Context, rows []models.AuditEvent, events []AuditEvent) error {
	var detailIDs, requestIDs []string
	for _, row := range rows {
		if row.DetailID != "" {
			detailIDs = append(detailIDs, row.DetailID)
		} else if row.RequestID != "" {
			requestIDs = append(requestIDs, row.RequestID)
		}
	}
	var details []models.CallDetail
	if err := r.db.Read(ctx).Where("id IN ?", detailIDs).Find(&details).Error; err != nil {
		return err
	}
	var requests []models.Request
	err := r.db.Read(ctx).Select("id, task, action, action_sha256, edits, originals, tool_name, tool_input, tool_facts, tool_cwd, tool_project, tool_session").
		Where("id IN ?", requestIDs).Find(&requests).Error
	if err != nil {
		return err
	}
	for i, row := range rows {
		e := &events[i]
		if n := slices.IndexFunc(details, func(d models.CallDetail) bool { return d.ID == row.DetailID }); n >= 0 {
			d := maskedDetail(details[n])
			e.Tool, e.Summary, e.Session, e.Project = d.Tool, d.Summary, d.Session, d.Project
		}
		// The request of grant.used is the one that gave the grant, which was another call.
		if n := slices.IndexFunc(requests, func(q models.Request) bool { return q.ID == row.RequestID }); n >= 0 && row.DetailID == "" && row.Event != "grant.used" {
			e.describe(&record.Record{Request: requests[n]})
		}
	}
	return nil
}

// describe adds a request's content. An edit replaces the action or the input, so
// an event from before it goes without. Such an event has another hash or none. A tool
// call has no hash, so there it is any event from before the request was settled.
func (e *AuditEvent) describe(rec *record.Record) {
	e.Task, e.Tool, e.Session = rec.Task, rec.ToolName, rec.ToolSession
	use := rec.ToolUse()
	if use != nil {
		e.Project = use.ProjectFolder()
	}
	var m secrets.Masker
	switch {
	case e.ActionSHA256 != rec.ActionSHA256 && (e.ActionSHA256 != "" || rec.Edited()):
	case use != nil && rec.Edits > 0 && (e.Status == "" || api.Status(e.Status) == api.StatusPending):
	case use != nil:
		e.Summary = toolcall.MaskedSummary(*use, &m)
	case rec.Action != "":
		e.Action = new(api.MaskJSON(&m, api.RawJSON(rec.Action)))
	}
	api.MaskTexts(&m, &e.Task, &e.Tool, &e.Session, &e.Project)
}
