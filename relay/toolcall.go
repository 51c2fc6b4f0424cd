package relay

import (
	"encoding/json"
	"fmt"
)

const (
	maxToolInput = 1 << 20 // for a call that a person is asked about
	maxCallID    = 128
	maxPath      = 4096
)

// A Source is what stands between an agent and the tool that it wants to call.
// Sources differ in what becomes of a call that the policy merely lets pass.
type Source string

// The sources of a [ToolCall].
const (
	// SourceGate forwards such a call.
	SourceGate Source = "gate"
	// SourcePreToolUse leaves it to the agent's client, which has its own rules.
	SourcePreToolUse Source = "pre_tool_use"
	// SourcePermissionRequest asks, as the client was about to.
	SourcePermissionRequest Source = "permission_request"
)

// A ToolCall asks for permission to call some other program's tool.
type ToolCall struct {
	CallID      string          `json:"call_id" jsonschema:"Random, and new for each call. Send the same body again to keep waiting; that costs nothing in limits."`
	Source      Source          `json:"source" jsonschema:"gate, pre_tool_use or permission_request."`
	ToolName    string          `json:"tool_name" jsonschema:"The tool that the agent wants to call."`
	Input       json.RawMessage `json:"input,omitempty" jsonschema:"Its arguments."`
	Cwd         string          `json:"cwd,omitempty" jsonschema:"Where it would run. A grant for the same call holds only there."`
	TTLSeconds  *float64        `json:"ttl_seconds,omitempty" jsonschema:"How long a person has, if asked. Default 3,600."`
	WaitSeconds float64         `json:"wait_seconds,omitempty" jsonschema:"Wait this long while the decision is pending; more than 45 counts as 45."`
}

// A ToolCallRef names a [ToolCall].
type ToolCallRef struct {
	CallID string `json:"call_id" jsonschema:"The call to withdraw."`
}

// A Decision is what the relay says of a [ToolCall].
type Decision string

// The decisions of a [Verdict].
const (
	DecisionAllow   Decision = "allow"
	DecisionDeny    Decision = "deny"
	DecisionPending Decision = "pending"
	// DecisionNone is given only to [SourcePreToolUse].
	DecisionNone Decision = "none"
)

// A Verdict says whether a [ToolCall] may go ahead.
type Verdict struct {
	Decision Decision `json:"decision" jsonschema:"allow, deny, pending, or none to leave it to the client."`
	Reason   string   `json:"reason" jsonschema:"Why, in words for the agent."`
	// UpdatedInput is set only for AskUserQuestion, and by [Agent.Prompt].
	UpdatedInput json.RawMessage `json:"updated_input,omitempty" jsonschema:"The input to use in place of the original, holding the person's answers."`
	RequestIDs   []string        `json:"request_ids,omitempty" jsonschema:"The requests made to people, if any."`
}

func denied(format string, args ...any) Verdict {
	return Verdict{Decision: DecisionDeny, Reason: fmt.Sprintf(format, args...)}
}
