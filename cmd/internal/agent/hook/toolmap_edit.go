package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
)

// applyEdit is [toolMap.applyEditTo] for an event that has its input in tool_input.
func (m toolMap) applyEdit(e Event, edited json.RawMessage) (json.RawMessage, error) {
	var event struct {
		Input json.RawMessage `json:"tool_input"`
	}
	if err := json.Unmarshal(e.Raw, &event); err != nil {
		return nil, err
	}
	return m.applyEditTo(event.Input, e, edited)
}

// applyEditTo returns the client's own input with the changes that a person made to
// e.Input, or nil if there are none. A change to a field that the client does not
// have is an error, as the call would run without it.
func (m toolMap) applyEditTo(input json.RawMessage, e Event, edited json.RawMessage) (json.RawMessage, error) {
	original, originalErr := parseToolArgs(input)
	before, beforeErr := parseToolArgs(e.Input)
	after, afterErr := parseToolArgs(edited)
	if err := errors.Join(originalErr, beforeErr, afterErr); err != nil {
		return nil, err
	}
	maps.DeleteFunc(after, func(name string, value json.RawMessage) bool { return sameValue(value, before[name]) })
	if len(after) == 0 {
		return nil, nil
	}
	for name, value := range after {
		for own, usual := range m.fields {
			if name == usual {
				name = own
			}
		}
		if original[name] == nil {
			return nil, fmt.Errorf("this tool has no field %s to change", name)
		}
		original[name] = value
	}
	return original.encode(), nil
}

// sameValue compares two JSON values, however each is spaced and escaped.
func sameValue(a, b json.RawMessage) bool {
	var values [2]any
	for i, raw := range []json.RawMessage{a, b} {
		decoder := json.NewDecoder(bytes.NewReader(raw))
		if decoder.UseNumber(); decoder.Decode(&values[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(values[0], values[1])
}

// editNotPassed is the reason for denying a call whose edit cannot be passed to the client.
func editNotPassed(edited json.RawMessage, cause error) string {
	return fmt.Sprintf("The call did not run: a person changed it, and %v. Make the call again as they wrote it: %s", cause, edited)
}
