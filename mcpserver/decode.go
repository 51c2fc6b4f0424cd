package mcpserver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handoff/handoff/relay"
)

const (
	maxDepth = 64
	// maxEntries bounds an argument that is an array, before it becomes a slice.
	maxEntries = 1000
)

// decode reads a tool's arguments strictly. A misspelt or repeated one is an
// error, as guessing could ask a person something that the agent did not mean.
func decode[In any](arguments []byte, schema *jsonschema.Schema) (in In, err error) {
	if len(bytes.TrimSpace(arguments)) == 0 {
		return in, nil
	}
	if err := checkSyntax(arguments); err != nil {
		return in, err
	}
	// checkSyntax has looked for repeated names, which is costly in a wide object.
	err = json.Unmarshal(arguments, &in, jsontext.AllowDuplicateNames(true), json.RejectUnknownMembers(schema.AdditionalProperties != nil))
	if err == nil {
		return in, nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.JSONPointer == "" {
		return in, invalid("the arguments must be one JSON object")
	}
	name := argumentAt(wrong.JSONPointer)
	property := schema.Properties[name]
	switch {
	case property == nil:
		return in, invalid("%q is not an argument of this tool, which takes %s", name, cmp.Or(strings.Join(schema.PropertyOrder, ", "), "none"))
	case property.Items != nil:
		return in, invalid("%s must be a JSON array of %ss", name, property.Items.Type)
	default:
		return in, invalid("%s must be a JSON %s", name, property.Type)
	}
}

func checkSyntax(arguments []byte) error {
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(arguments)); ; {
		_, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if decoder.StackDepth() > maxDepth {
			return invalid("%s is nested over %d deep: flatten it", argumentAt(decoder.StackPointer()), maxDepth)
		}
		if decoder.StackDepth() == 2 {
			if kind, entries := decoder.StackIndex(2); kind == '[' && entries > maxEntries {
				return invalid("%s has over %d entries: send fewer", argumentAt(decoder.StackPointer()), maxEntries)
			}
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			if errors.Is(err, jsontext.ErrDuplicateName) {
				return invalid("%s has the same key twice: keep one", argumentAt(syntax.JSONPointer))
			}
			return invalid("%s is not valid JSON in UTF-8, at byte %d: %v", argumentAt(syntax.JSONPointer), syntax.ByteOffset, syntax.Err)
		}
		if err != nil {
			return err
		}
	}
}

// argumentAt names the argument that a pointer leads into.
func argumentAt(pointer jsontext.Pointer) string {
	for name := range pointer.Tokens() {
		return fmt.Sprintf("%.64s", name)
	}
	return "the body"
}

func invalid(format string, args ...any) error {
	return &relay.Error{Code: relay.InvalidArgument, Message: fmt.Sprintf(format, args...)}
}
