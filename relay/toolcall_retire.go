package relay

import (
	"cmp"
	"context"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/sealed"
	"github.com/handoff/handoff/relay/toolcall"
)

// Retire cancels prompts of the caller's own key. The agent can forge the events that
// lead here, so it never approves. It follows every tool call, so no limit or policy
// applies, and it writes nothing unless a prompt is waiting.
func (a *Agent) Retire(ctx context.Context, retirement api.Retirement) (retired api.Retired, err error) {
	if err := retirement.Check(); err != nil {
		return api.Retired{}, err
	}
	ids, err := a.findPrompts(ctx, retirement)
	if err != nil || len(ids) == 0 {
		return api.Retired{}, err
	}
	err = a.r.write(ctx, func(t *tx) (err error) {
		retired.RequestIDs, err = t.cancelPending(ids, api.CancelRetired)
		return err
	})
	return retired, err
}

// findPrompts picks from the key's open requests, and returns ids in the order for locking.
func (a *Agent) findPrompts(ctx context.Context, r api.Retirement) (ids []string, err error) {
	open := a.r.db.Read(ctx).Model(&models.Request{}).Where("key_name = ? AND "+models.IsOpen, a.key.Name).Order("id")
	if r.Stops {
		err = open.Where("idempotency_key LIKE ?", api.StopKeyPrefix(r.Session)+"%").Pluck("id", &ids).Error
		return ids, err
	}
	if r.ToolName != "" { // Only a permission request has a dialog at the agent's terminal. A matching prompt from
		// another source belongs to a second call, and must stay open.
		open = open.Where("tool_source = ?", api.SourcePermissionRequest)
	}
	waiting, err := a.inSession(ctx, open, r.Session)
	if err != nil || len(waiting) == 0 {
		return nil, err
	}
	if r.ToolName == "" {
		for _, request := range waiting {
			ids = append(ids, request.ID)
		}
		return ids, nil
	}
	input, err := api.CompactObject("input", r.Input, len(r.Input))
	if err != nil {
		return nil, err
	}
	match, err := toolcall.Match(r.ToolName, []byte(cmp.Or(input, "{}")))
	waiting = slices.DeleteFunc(waiting, func(other models.Request) bool { return !sealed.IsHash(a.r.box, other.ToolMatch, match) })
	// A command can change the directory, so that only chooses among equals.
	here := slices.ContainsFunc(waiting, func(other models.Request) bool { return other.ToolCwd == r.Cwd })
	for _, request := range waiting {
		if !here || request.ToolCwd == r.Cwd {
			ids = append(ids, request.ID)
		}
	}
	return ids, err
}

// inSession returns those of a query's requests that are of a session. Where the column may
// be masked, it compares the sealed text.
func (a *Agent) inSession(ctx context.Context, query *gorm.DB, session string) (requests []models.Request, err error) {
	err = query.Select("id", "has_sealed", "tool_session", "tool_match", "tool_cwd").
		Where("(tool_session = ? OR has_sealed AND tool_session <> '')", session).Find(&requests).Error
	for i := range requests {
		err = cmp.Or(err, sealed.Restore(a.r.db.Read(ctx), a.r.box, &requests[i], "tool_session", "tool_cwd"))
	}
	return slices.DeleteFunc(requests, func(request models.Request) bool { return request.ToolSession != session }), err
}
