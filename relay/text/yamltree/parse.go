// Package yamltree reads YAML into a tree in which each value has its line, and aliases
// and merge keys are resolved. Scalars stay text, so an id keeps every digit and quotes
// make no difference. The config and policies both use it, and each words its own errors.
package yamltree

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Normalize prepares a file's text for [Tokenize]. The lexer miscounts lines that end in
// CRLF, and text pasted from a web page has no-break spaces where YAML needs plain ones.
func Normalize(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text)
}

// Tokenize splits normalized text. It is apart from [Parse] so that a caller can refuse
// a file that would be costly to parse.
func Tokenize(text string) token.Tokens { return lexer.Tokenize(text) }

// A Document is one of the parts that --- separates. [Builder.Build] makes its tree.
type Document struct {
	Line int
	body ast.Node
}

// A SyntaxError says where and why text is not YAML.
type SyntaxError struct {
	Line  int
	Cause string // after a colon, it may quote the file
}

// Parse returns the documents that have content.
func Parse(tokens token.Tokens) ([]Document, *SyntaxError) {
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // the Builder reports them
	if err != nil {
		// The error's own text quotes the lines around it, secrets included.
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			return nil, &SyntaxError{syntax.GetToken().Position.Line, syntax.GetMessage()}
		}
		return nil, &SyntaxError{1, "it cannot be parsed"}
	}
	var docs []Document
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); !directive && doc.Body != nil {
			docs = append(docs, Document{doc.Body.GetToken().Position.Line, doc.Body})
		}
	}
	return docs, nil
}
