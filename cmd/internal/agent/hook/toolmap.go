package hook

import (
	"encoding/json"
	"errors"
	"fmt"
)

// toolArgs are a call's arguments. The values stay raw, so numbers keep every digit.
type toolArgs map[string]json.RawMessage

// A toolMap says what Claude Code calls a client's tool, and those of its fields
// that it names otherwise.
type toolMap struct {
	name   string
	fields map[string]string
}

func parseToolArgs(raw json.RawMessage) (toolArgs, error) {
	var args toolArgs
	if err := json.Unmarshal(raw, &args); err != nil || args == nil {
		return nil, errors.New("the tool's arguments are not a JSON object")
	}
	return args, nil
}

// text returns a field that must be a string, if it is there.
func (a toolArgs) text(field string) (value string, err error) {
	if raw, ok := a[field]; ok && json.Unmarshal(raw, &value) != nil {
		return "", fmt.Errorf("the argument %q is not a string", field)
	}
	return value, nil
}

func (a toolArgs) setText(name, text string) {
	a[name], _ = json.Marshal(text) // a string always encodes
}

func (a toolArgs) encode() json.RawMessage {
	input, _ := json.Marshal(a) // every value was valid JSON
	return input
}

// input renames the fields. It refuses one that already has Claude Code's name,
// which the policy would judge and the tool would ignore.
func (m toolMap) input(args toolArgs) (json.RawMessage, error) {
	for own, usual := range m.fields {
		if _, ok := args[usual]; ok {
			return nil, fmt.Errorf("this tool has no argument %q; use %q", usual, own)
		}
		if value, ok := args[own]; ok {
			args[usual] = value
			delete(args, own)
		}
	}
	return json.Marshal(args)
}
