package relay

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/claudecode"
)

// A Retirement names the prompts of a session that nobody needs to answer any more.
type Retirement struct {
	Session  string          `json:"session" jsonschema:"The origin.session of the calls. With nothing else, all of its prompts are cancelled."`
	ToolName string          `json:"tool_name,omitempty" jsonschema:"Cancel only the permission_request prompt for this call, which has run."`
	Input    json.RawMessage `json:"input,omitempty" jsonschema:"That call's arguments."`
	Cwd      string          `json:"cwd,omitempty" jsonschema:"Where it ran, to choose among prompts for the same input."`
	Stops    bool            `json:"stops,omitempty" jsonschema:"Cancel only the question that the session asked when it stopped."`
}

// Retired is the result of [Agent.Retire].
type Retired struct {
	RequestIDs []string `json:"request_ids,omitempty" jsonschema:"The requests that were cancelled, if any."`
}

// StopKey returns a new idempotency key that ties a question to a session, so that
// a [Retirement] with Stops finds it.
func StopKey(session string) string { return stopKeyPrefix(session) + rand.Text() }

func stopKeyPrefix(session string) string { return "stop " + hash(session) + " " }

// Retire cancels prompts of the caller's own key. The agent can forge the events that
// lead here, so it never approves. It follows every tool call, so no limit or policy
// applies, and it writes nothing unless a prompt is waiting.
func (a *Agent) Retire(ctx context.Context, retirement Retirement) (retired Retired, err error) {
	if err := retirement.check(); err != nil {
		return Retired{}, err
	}
	ids, err := a.findPrompts(ctx, retirement)
	if err != nil || len(ids) == 0 {
		return Retired{}, err
	}
	err = a.r.write(ctx, func(t *tx) (err error) {
		retired.RequestIDs, err = t.cancelPending(ids, CancelRetired)
		return err
	})
	return retired, err
}

func (r Retirement) check() error {
	switch {
	case r.Session == "":
		return invalid("session is required: pass the origin.session of the calls")
	case r.ToolName == "" && len(r.Input) > 0:
		return invalid("input needs tool_name: pass both, or neither for all of the session's prompts")
	case r.ToolName != "" && r.Stops:
		return invalid("stops cannot go with tool_name: pass one of them")
	}
	return cmp.Or(checkText("session", r.Session, maxName), checkText("tool_name", r.ToolName, maxName), checkText("cwd", r.Cwd, maxPath))
}

// findPrompts picks from the key's open requests, and returns ids in the order for locking.
func (a *Agent) findPrompts(ctx context.Context, r Retirement) (ids []string, err error) {
	open := a.r.db.Read(ctx).Model(&models.Request{}).Where("key_name = ? AND "+models.IsOpen, a.key.Name).Order("id")
	switch {
	case r.Stops:
		err = open.Where("idempotency_key LIKE ?", stopKeyPrefix(r.Session)+"%").Pluck("id", &ids).Error
		return ids, err
	case r.ToolName == "":
		err = open.Where("tool_session = ?", r.Session).Pluck("id", &ids).Error
		return ids, err
	}
	// The desk has no dialog for any other source, so such a prompt is for a second call.
	var waiting []models.Request
	err = open.Select("id", "tool_match", "tool_cwd").Where("tool_session = ? AND tool_source = ?", r.Session, SourcePermissionRequest).Find(&waiting).Error
	if err != nil || len(waiting) == 0 {
		return nil, err
	}
	input, err := compactObject("input", r.Input, len(r.Input))
	if err != nil {
		return nil, err
	}
	match, err := callMatch(r.ToolName, []byte(cmp.Or(input, "{}")))
	waiting = slices.DeleteFunc(waiting, func(other models.Request) bool { return !a.r.isHash(other.ToolMatch, match) })
	// A command can change the directory, so that only chooses among equals.
	here := slices.ContainsFunc(waiting, func(other models.Request) bool { return other.ToolCwd == r.Cwd })
	for _, request := range waiting {
		if !here || request.ToolCwd == r.Cwd {
			ids = append(ids, request.ID)
		}
	}
	return ids, err
}

// callMatch is what a call has in common with the report that it has run. The desk's
// answer changes the input of the tools that speak to the user.
func callMatch(tool string, input []byte) (string, error) {
	if tool == claudecode.AskUserQuestion || tool == claudecode.ExitPlanMode {
		input = []byte("{}")
	}
	return ToolUse{Name: tool, Input: input}.sameScope()
}
