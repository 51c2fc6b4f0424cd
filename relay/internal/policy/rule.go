package policy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/ext"
	"github.com/go-json-experiment/json/jsontext"
)

// costLimit stops a rule that an agent's huge input would keep busy.
const costLimit = 100_000

// Decoded JSON can take a hundred times its size, so rules read only so much. The
// largest valid arguments of the relay's own tools are within both limits.
const (
	maxTokens    = 100_000
	maxArguments = 10_000
)

// celEnv is built on first use, as most processes never meet a rule.
var celEnv = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable("input", cel.MapType(cel.StringType, cel.DynType)),
		cel.CrossTypeNumericComparisons(true),
		ext.Strings(),
	)
})

type rule struct {
	when    cel.Program
	outcome Outcome
	reason  string
}

func compile(when string) (cel.Program, error) {
	env, err := celEnv()
	if err != nil {
		return nil, err
	}
	ast, issues := env.Compile(when)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, fmt.Errorf("is not valid CEL (column %d: %s): write a condition such as input.amount > 500", first.Location.Column()+1, first.Message)
	}
	if kind := ast.OutputType(); !kind.IsExactType(cel.BoolType) && !kind.IsExactType(cel.DynType) {
		return nil, fmt.Errorf("gives a %s, not true or false: write a condition such as input.amount > 500", kind)
	}
	program, err := env.Program(ast, cel.CostLimit(costLimit), cel.EvalOptions(cel.OptOptimize))
	if err != nil {
		return nil, fmt.Errorf("cannot be run: %w", err)
	}
	return program, nil
}

func (r rule) holds(input map[string]any) (bool, error) {
	if input == nil { // treating it as empty would make has() return false
		return false, errors.New("the input cannot be read")
	}
	value, _, err := r.when.Eval(map[string]any{"input": input})
	if err != nil {
		return false, err
	}
	holds, ok := value.Value().(bool)
	if !ok {
		return false, errors.New("the condition is not true or false")
	}
	return holds, nil
}

// decodeInput reads a call's input for rules, and returns nil if it cannot. An
// array or object that would take the input past maxTokens gets an error for a
// value, so only the rules that look at it cannot be evaluated.
func decodeInput(raw []byte) map[string]any {
	decoder := scan(raw)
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
	decoder := scan(raw)
	for n := 0; ; n++ {
		if _, err := decoder.ReadToken(); err != nil {
			return n
		}
	}
}

func scan(raw []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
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
