package relay

import (
	"crypto/rand"
	"encoding/json"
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
