package proxy

import (
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/relay"
)

// edited returns a tools/call with the arguments that a person approved in its place.
func edited(request message, verdict relay.Verdict) (message, error) {
	var params map[string]json.RawMessage
	if json.Unmarshal(request.Params, &params) != nil || verdict.UpdatedInput == nil {
		return request, errors.New("the call was approved with an edit that cannot be applied")
	}
	params["arguments"] = verdict.UpdatedInput
	request.Params = encode(params)
	return compose(request), nil
}

// withNote adds a block of text to a tool's result. An error, or a result with no
// content such as a task, has no place for one and is left alone.
func withNote(response message, note string) message {
	var result map[string]json.RawMessage
	var content []json.RawMessage
	if note == "" || json.Unmarshal(response.Result, &result) != nil || json.Unmarshal(result["content"], &content) != nil {
		return response
	}
	result["content"] = encode(append(content, encode(mcp.NewTextContent("handoff gate: "+note))))
	response.Result = encode(result)
	return compose(response)
}
