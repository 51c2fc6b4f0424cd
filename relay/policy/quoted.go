package policy

import (
	"encoding/json"
	"maps"
	"slices"

	"cel.dev/cel-go/common/ast"
	"cel.dev/cel-go/common/operators"
	"cel.dev/cel-go/common/types"
)

// In CEL, "620" > 500 is an error but "620" == 620 is simply false. A server may
// read the string as the number, so here that comparison is an error too.

// unquotedField returns the field that e tests for equality with numbers or booleans, or nil.
func unquotedField(e ast.Expr) []string {
	if e.Kind() != ast.CallKind || !slices.Contains([]string{operators.Equals, operators.NotEquals, operators.In}, e.AsCall().FunctionName()) {
		return nil
	}
	left, right := e.AsCall().Args()[0], e.AsCall().Args()[1]
	switch {
	case isUnquoted(right):
		return fieldOf(left)
	case isUnquoted(left):
		return fieldOf(right)
	}
	return nil
}

func isUnquoted(e ast.Expr) bool {
	if e.Kind() == ast.ListKind {
		return !slices.ContainsFunc(e.AsList().Elements(), func(element ast.Expr) bool { return !isUnquoted(element) })
	}
	switch e.AsLiteral().(type) {
	case types.Int, types.Uint, types.Double, types.Bool:
		return true
	}
	return false
}

// refuseQuoted returns object with an error in place of the field at path, if that
// is a number or a boolean in quotes. It does not change object.
func refuseQuoted(object map[string]any, path []string) map[string]any {
	if len(path) == 0 {
		return object
	}
	var replacement any
	switch value := object[path[0]].(type) {
	case map[string]any:
		replacement = refuseQuoted(value, path[1:])
	case string:
		if len(path) > 1 || (json.Unmarshal([]byte(value), new(float64)) != nil && json.Unmarshal([]byte(value), new(bool)) != nil) {
			return object
		}
		replacement = types.NewErr("a number or a boolean is in quotes")
	default:
		return object
	}
	object = maps.Clone(object)
	object[path[0]] = replacement
	return object
}
