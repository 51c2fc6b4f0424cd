package proxy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/relay/api"
)

// An object is a JSON object whose values stay the bytes that came.
type object map[string]json.RawMessage

// objectOf returns nil for any other value.
func objectOf(raw json.RawMessage) (o object) {
	_ = json.Unmarshal(raw, &o)
	return o
}

// text returns "" unless the member is a string.
func (o object) text(name string) (s string) {
	_ = json.Unmarshal(o[name], &s)
	return s
}

// list returns nil unless the member is an array.
func (o object) list(name string) (items []json.RawMessage) {
	_ = json.Unmarshal(o[name], &items)
	return items
}

// edited returns a tools/call with the arguments that a person approved in its place.
func edited(request message, verdict api.Verdict) (message, error) {
	params := objectOf(request.Params)
	if params == nil || verdict.UpdatedInput == nil {
		return request, errors.New("the call was approved with an edit that cannot be applied")
	}
	params["arguments"] = verdict.UpdatedInput
	request.Params = encode(params)
	return compose(request), nil
}

// noteMember names the note in structuredContent.
const noteMember = "handoff_note"

// An editNote tells the model that a person changed its call of a tool.
type editNote struct{ tool, text string }

// editNotes puts each note wherever the outcome of its call reaches the client: in
// a result or an error, at once or later through a task.
type editNotes struct {
	mu sync.Mutex
	// extensible holds the tools whose structuredContent can take a note. One that was
	// not listed through this gate may have any schema in the client's cache.
	extensible map[string]bool
	// tasks is by task id. A result can be fetched again, so a note stays. Each took a
	// person's edit, which keeps them few.
	tasks map[string]editNote
}

func newEditNotes() *editNotes {
	return &editNotes{extensible: map[string]bool{}, tasks: map[string]editNote{}}
}

// onResponse returns the response to a call, with a note if one belongs there.
func (n *editNotes) onResponse(c *call, response message) message {
	n.mu.Lock()
	defer n.mu.Unlock()
	note := c.note
	switch c.Method {
	case mcp.MethodToolsList:
		for _, raw := range objectOf(response.Result).list("tools") {
			tool := objectOf(raw)
			n.extensible[tool.text("name")] = admitsNote(tool["outputSchema"])
		}
	case mcp.MethodTasksGet, mcp.MethodTasksResult:
		note = n.tasks[objectOf(c.Params).text("taskId")]
	}
	if note.text == "" {
		return response
	}
	result := objectOf(response.Result)
	// A new task is nested in 2025-11-25, and is the result itself in 2026-07-28.
	task := cmp.Or(objectOf(result["task"]).text("taskId"), result.text("taskId"))
	switch {
	case result == nil:
		response.Error = note.inText(response.Error, "message")
	case c.Method == mcp.MethodTasksGet:
		response.Result = n.inTask(note, response.Result)
	case c.Method == mcp.MethodToolsCall && task != "":
		n.tasks[task] = note
		if result["task"] == nil {
			response.Result = n.inTask(note, response.Result)
		} else {
			result["task"] = n.inTask(note, result["task"])
			response.Result = encode(result)
		}
	case result.text("resultType") != string(mcp.ResultTypeInputRequired): // that call is sent, and judged, again
		response.Result = n.inResult(note, response.Result)
	}
	return compose(response)
}

// onNotification is onResponse for a server that announces the state of a task.
func (n *editNotes) onNotification(m message) message {
	if m.Method != mcp.MethodNotificationTasksStatus && m.Method != methodTasksChanged {
		return m
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	note, ok := n.tasks[objectOf(m.Params).text("taskId")]
	if !ok {
		return m
	}
	m.Params = n.inTask(note, m.Params)
	return compose(m)
}

// inTask adds the note to a task's state. That holds the outcome in 2026-07-28, and
// its statusMessage may be all that a client reports of a failure.
func (n *editNotes) inTask(note editNote, raw json.RawMessage) json.RawMessage {
	task := objectOf(note.inText(raw, "statusMessage"))
	if task == nil {
		return raw
	}
	if result, ok := task["result"]; ok {
		task["result"] = n.inResult(note, result)
	}
	if failure, ok := task["error"]; ok {
		task["error"] = note.inText(failure, "message")
	}
	return encode(task)
}

// inText adds the note to a string in an object, and leaves any other value alone.
func (note editNote) inText(raw json.RawMessage, name string) json.RawMessage {
	o := objectOf(raw)
	if o == nil {
		return raw
	}
	text := note.text
	if before := o.text(name); before != "" {
		text = before + "\n" + text
	}
	o[name] = encode(text)
	return encode(o)
}

// inResult adds the note to a tool's result. A client may send the model either
// content or structuredContent, so it goes into both.
func (n *editNotes) inResult(note editNote, raw json.RawMessage) json.RawMessage {
	result := objectOf(raw)
	if result == nil {
		return raw
	}
	content := result.list("content")
	if structured := result["structuredContent"]; !isAbsent(structured) {
		if len(content) == 0 { // a client that prefers content would now show the note alone
			content = append(content, encode(mcp.NewTextContent(string(structured))))
		}
		if n.extensible[note.tool] {
			result["structuredContent"] = note.inStructured(structured)
		} else {
			// Beside structuredContent, Claude Code drops blocks of text but keeps the others.
			content = append(content, encode(mcp.NewEmbeddedResource(mcp.TextResourceContents{URI: "handoff:edit", MIMEType: "text/plain", Text: note.text})))
		}
	}
	result["content"] = encode(append(content, encode(mcp.NewTextContent(note.text))))
	return encode(result)
}

// inStructured puts the note first, as a client cuts the end off a long result.
func (note editNote) inStructured(structured json.RawMessage) json.RawMessage {
	members, name := objectOf(structured), noteMember
	for members[name] != nil {
		name += "_"
	}
	rest := "," + string(structured[1:])
	switch {
	case members == nil:
		rest = `,"result":` + string(structured) + "}"
	case len(members) == 0:
		rest = "}"
	}
	return fmt.Appendf(nil, "{%q:%s%s", name, encode(note.text), rest)
}

// admitsNote reports whether a client is sure to take one more member in a tool's
// output. It reports output that breaks the schema as a failure, though the tool has
// run. So a keyword that is not known to be harmless counts against it.
func admitsNote(outputSchema json.RawMessage) bool {
	schema := objectOf(outputSchema)
	for keyword, value := range schema {
		switch keyword {
		case "required", "title", "description", "default", "examples", "$schema", "$id", "$comment", "$defs", "definitions":
		case "properties":
			if objectOf(value)[noteMember] != nil {
				return false
			}
		case "additionalProperties":
			if string(value) != "true" && string(value) != "{}" {
				return false
			}
		default:
			if !strings.HasPrefix(keyword, "x-") && keyword != "type" {
				return false
			}
		}
	}
	return schema.text("type") == "object" || isAbsent(outputSchema)
}

func isAbsent(raw json.RawMessage) bool { return raw == nil || string(raw) == "null" }
