package api

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strconv"
	"testing"
)

func TestEveryKindHasAWholeRowInTheTable(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "kinds.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	declared := 0
	for node := range ast.Preorder(file) {
		constant, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		if name, ok := constant.Type.(*ast.Ident); !ok || name.Name != "Kind" {
			continue
		}
		declared++
		kind, _ := strconv.Unquote(constant.Values[0].(*ast.BasicLit).Value)
		if r := Kind(kind).Rules(); r.Noun == "" || r.Answer == "" || r.DefaultTTL == 0 || r.NextIfAnswered == "" || r.NextIfDenied == "" {
			t.Errorf("the row for %s is missing or incomplete: %+v", kind, r)
		}
	}
	if declared != len(kindTable) {
		t.Errorf("kinds.go declares %d kinds, and the table has %d", declared, len(kindTable))
	}
}
