package mcpserver

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// An agent must not be able to answer its own request. The compiler keeps the
// package to backend, and this test closes the ways around that.
func TestTheServerCannotReachTheDesk(t *testing.T) {
	t.Parallel()
	var methods []string
	for method := range reflect.TypeFor[backend]().Methods() {
		methods = append(methods, method.Name)
	}
	if want := []string{"Agent", "JWKS", "Ready", "SignUp"}; !slices.Equal(methods, want) {
		t.Errorf("backend has %v, want %v; add a method only if any agent may call it", methods, want)
	}

	paths, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	files, sawNew := token.NewFileSet(), false
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Name.Name == "New" && node.Recv == nil {
					sawNew = true
					if selects(node.Body) {
						t.Error("New must only pass its relay on as a backend")
					}
					return false
				}
			case *ast.Ident:
				if node.Name == "Relay" || node.Name == "Desk" {
					t.Errorf("%s names %s; use backend", files.Position(node.Pos()), node.Name)
				}
			}
			return true
		})
	}
	if !sawNew {
		t.Error("New was not among the files that were read")
	}
}

// selects reports whether a body uses any field or method.
func selects(body *ast.BlockStmt) bool {
	for node := range ast.Preorder(body) {
		if _, ok := node.(*ast.SelectorExpr); ok {
			return true
		}
	}
	return false
}
