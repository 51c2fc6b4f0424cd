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
)

// costLimit stops a rule that an agent's huge input would keep busy.
const costLimit = 100_000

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

// decodeInput reads a call's input for rules. What cannot be read is empty, so
// the rules that look at it cannot be evaluated.
func decodeInput(raw []byte) (input map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&input)
	forCEL(input)
	return input
}

// forCEL converts numbers in place, keeping integers exact. Keys that differ only
// in case get an error for a value, as some servers would act on another one than
// the rule has read.
func forCEL(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		}
		number, _ := value.Float64() // infinite if out of range, which compares rightly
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
