package policy

import (
	"bytes"
	"encoding/json"
	"strings"

	"cel.dev/cel-go/common/types"

	"github.com/handoff/handoff/relay/text"
)

// Decoded JSON can take a hundred times its size, so rules read only so much. The
// largest valid arguments of the relay's own tools are within both limits.
const (
	maxTokens    = 100_000
	maxArguments = 10_000
)

// decodeInput reads a call's input for rules, and returns nil if it cannot. An
// array or object that would take the input past maxTokens gets an error for a
// value, so only the rules that look at it cannot be evaluated.
func decodeInput(raw []byte) map[string]any {
	decoder := text.JSONDecoder(raw)
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return nil
	}
	input, left := map[string]any{}, maxTokens
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil || len(input) == maxArguments {
			return nil
		}
		name := token.String()
		member, err := decoder.ReadValue()
		if err != nil {
			return nil
		}
		if kind := member.Kind(); kind == '{' || kind == '[' {
			tokens := CountTokens(member)
			if tokens > left {
				input[name] = types.NewErr("too large for a rule to read")
				continue
			}
			left -= tokens
		}
		var value any
		values := json.NewDecoder(bytes.NewReader(member))
		values.UseNumber()
		if values.Decode(&value) != nil {
			return nil
		}
		input[name] = value
	}
	forCEL(input)
	return input
}

// CountTokens counts the names, values and brackets in JSON, up to its first error.
// It tells what decoding would cost, without allocating for each.
func CountTokens(raw []byte) int {
	decoder := text.JSONDecoder(raw)
	for n := 0; ; n++ {
		if _, err := decoder.ReadToken(); err != nil {
			return n
		}
	}
}

// forCEL converts numbers in place, keeping integers exact. If the input has both
// amount and Amount, reading either is an error, because some servers would act on
// the one that the rule did not read.
func forCEL(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		number, _ := value.Float64() // infinite if out of range, which still compares correctly
		return number
	case []any:
		for i := range value {
			value[i] = forCEL(value[i])
		}
	case map[string]any:
		seen := make(map[string]string, len(value))
		for key := range value {
			value[key] = forCEL(value[key])
			folded := strings.ToLower(strings.ToUpper(key))
			if twin, ok := seen[folded]; ok {
				value[key] = types.NewErr("two keys differ only in case")
				value[twin] = value[key]
			}
			seen[folded] = key
		}
	}
	return value
}
