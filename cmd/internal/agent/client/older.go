package client

import (
	"context"
	"errors"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

// postToolCall sends a call. If the relay is too old to know one of its
// arguments, it cuts the call down to those of the first release and sends that.
// The cut stays, so that each round of one wait names the same call.
func (c *Client) postToolCall(ctx context.Context, call *api.ToolCall) (api.Verdict, error) {
	const path = "/api/tool-calls"
	verdict, err := post[api.Verdict](ctx, c, path, call)
	if !isUnknownArgument(err) {
		return verdict, err
	}
	// This lists what stays, so a new argument needs no change here.
	*call = api.ToolCall{
		CallID: call.CallID, Source: call.Source, ToolName: call.ToolName, Input: call.Input, Cwd: call.Cwd,
		TTLSeconds: call.TTLSeconds, WaitSeconds: call.WaitSeconds,
	}
	return post[api.Verdict](ctx, c, path, call)
}

// isUnknownArgument goes by the message, as released relays have no code for it.
// An argument that a relay knows and refuses must never be dropped.
func isUnknownArgument(err error) bool {
	refusal, ok := errors.AsType[*api.Error](err)
	return ok && refusal.Code == api.InvalidArgument && strings.Contains(refusal.Message, `" is not an argument of this tool`)
}
