package relay

import (
	"cmp"
	"context"
	"slices"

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
	switch {
	case r.Stops:
		err = open.Where("idempotency_key LIKE ?", api.StopKeyPrefix(r.Session)+"%").Pluck("id", &ids).Error
		return ids, err
	case r.ToolName == "":
		err = open.Where("tool_session = ?", r.Session).Pluck("id", &ids).Error
		return ids, err
	}
	// The desk has no dialog for any other source, so such a prompt is for a second call.
	var waiting []models.Request
	err = open.Select("id", "tool_match", "tool_cwd").Where("tool_session = ? AND tool_source = ?", r.Session, api.SourcePermissionRequest).Find(&waiting).Error
	if err != nil || len(waiting) == 0 {
		return nil, err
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
