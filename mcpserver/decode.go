package mcpserver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/handoff/handoff/relay/api"
)

const (
	maxDepth = 64
	// maxEntries bounds an argument that is an array, before it becomes a slice.
	maxEntries = 1000
)

// decode reads a tool's arguments, in any shape that normalize takes. A misspelt
// or repeated one is an error, as guessing could ask a person something that the
// agent did not mean.
func decode[In any](arguments []byte, schema *jsonschema.Schema) (in In, err error) {
	if arguments = bytes.TrimSpace(bytes.TrimPrefix(arguments, []byte("\ufeff"))); len(arguments) == 0 {
		return in, nil
	}
	if err := checkSyntax(arguments); err != nil {
		return in, err
	}
	if arguments, err = normalize(arguments, schema); err != nil {
		return in, err
	}
	// checkSyntax has looked for repeated names, which is costly in a wide object.
	if err = json.Unmarshal(arguments, &in, jsontext.AllowDuplicateNames(true)); err == nil {
		return in, nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok || wrong.JSONPointer == "" {
		return in, errNotOneObject()
	}
	return in, errWrongType(wrong.JSONPointer, schema)
}

func errNotOneObject() error { return invalid("the arguments must be one JSON object") }

// errWrongType names the innermost property that a pointer leads into, and its type.
func errWrongType(pointer jsontext.Pointer, schema *jsonschema.Schema) error {
	path, name, property := "", "", schema
	for token := range pointer.Tokens() {
		if schema.Items != nil {
			path, schema = path+"[]", schema.Items
		} else if schema = schema.Properties[token]; schema != nil {
			path = strings.TrimPrefix(path+"."+token, ".")
			name, property = path, schema
		} else {
			break
		}
	}
	if property.Items != nil {
		return invalid("%s must be a JSON array of %ss", name, property.Items.Type)
	}
	return invalid("%s must be a JSON %s", name, property.Type)
}

// checkSyntax passes only a single JSON value, within the limits.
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
		if _, values := decoder.StackIndex(0); values > 1 {
			return errNotOneObject()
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
	return &api.Error{Code: api.InvalidArgument, Message: fmt.Sprintf(format, args...)}
}
