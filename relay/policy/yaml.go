package policy

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-yaml/token"

	"github.com/handoff/handoff/relay/text/yamltree"
)

// The parser stores each value's whole path, so its memory grows with the product of these.
const (
	maxYAMLTokens = 50_000
	maxYAMLDepth  = 16
	maxYAMLIndent = 100
	maxYAMLKey    = 256
)

// maxExpanded bounds a policy as JSON, in which each alias is written out.
const maxExpanded = 2 * maxFile

const quoteIt = `put a value in single quotes if it starts with *, ! or a quote, or holds ": "`

func yamlError(line int, format string, args ...any) error {
	return fmt.Errorf("policy, line %d: %s", line, fmt.Sprintf(format, args...))
}

// yamlToJSON rewrites YAML as JSON with each value on its own line of the source, so
// that one reader checks both formats and its errors name the right line. Every
// scalar becomes a string, which each place in a policy accepts.
func yamlToJSON(text []byte) ([]byte, error) {
	if i := bytes.IndexFunc(text, func(r rune) bool { return r == 0 || r == utf8.RuneError }); i >= 0 {
		return nil, yamlError(1+bytes.Count(text[:i], []byte("\n")), "the file is not UTF-8 text: save it as UTF-8")
	}
	tokens := yamltree.Tokenize(yamltree.Normalize(string(text)) + "\n") // the lexer drops a tag that ends the text
	if err := checkTokens(tokens); err != nil {
		return nil, err
	}
	docs, syntax := yamltree.Parse(tokens)
	if syntax != nil {
		return nil, yamlError(syntax.Line, "the file is not YAML (%s): indent with spaces, close each quote and bracket, and %s", syntax.Cause, quoteIt)
	}
	var root yamltree.Node
	var r yamlReader
	if len(docs) > 0 {
		root = r.build(docs[0])
	}
	switch {
	case r.err != nil:
		return nil, r.err
	case len(docs) > 1:
		return nil, yamlError(docs[1].Line, "a second YAML document starts here: remove the --- above it")
	case root.Kind == yamltree.Null:
		return nil, errors.New(`the policy is empty: write at least {"version": "1"}`)
	}
	w := lineWriter{line: 1}
	w.value(root)
	return w.Bytes(), nil
}

func checkTokens(tokens token.Tokens) error {
	depth := 0
	for i, t := range tokens {
		line, column := t.Position.Line, t.Position.Column
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth, column = depth+1, 0
		case token.SequenceEndType, token.MappingEndType:
			depth, column = max(depth-1, 0), 0
		case token.SequenceEntryType, token.MappingKeyType:
		case token.MappingValueType:
			key := tokens[max(i-1, 0)]
			if column = key.Position.Column; len(key.Value) > maxYAMLKey {
				return yamlError(line, "this key has over %d characters: shorten it, or %s", maxYAMLKey, quoteIt)
			}
		case token.TagType: // as in when: !has(input.force), which would lose its !
			if t.Value != "!!str" {
				return yamlError(line, "YAML reads a value that starts with ! as a tag: put the value in single quotes")
			}
			continue
		default:
			column = 0
		}
		switch {
		case i >= maxYAMLTokens:
			return yamlError(line, "the file has over %d YAML tokens: shorten it, or write it as JSON", maxYAMLTokens)
		case depth > maxYAMLDepth, depth == 0 && column > maxYAMLIndent:
			return yamlError(line, "this is nested more deeply than a policy can be: remove the extra brackets or indentation")
		}
	}
	return nil
}

// A yamlReader builds a tree whose keys and scalars are JSON strings, and keeps the first error.
type yamlReader struct{ err error }

func (r *yamlReader) build(doc yamltree.Document) yamltree.Node {
	trees := yamltree.Builder{
		Key:    r.quote,
		Scalar: func(_ string, n *yamltree.Node) { n.Text = r.quote(n.Line, n.Text) },
		Entry:  r.checkAction, Problem: r.explain, MaxSize: maxExpanded,
	}
	return trees.Build(doc)
}

func (r *yamlReader) fail(line int, format string, args ...any) {
	if r.err == nil {
		r.err = yamlError(line, format, args...)
	}
}

func (r *yamlReader) quote(line int, text string) string {
	quoted, err := jsontext.AppendQuote(nil, text)
	if err != nil {
		r.fail(line, "this text has an escape that is no character: remove it")
	}
	return string(quoted)
}

// checkAction refuses an action with no value, which would let the tool through.
func (r *yamlReader) checkAction(e yamltree.Entry) {
	if e.Key == `"action"` && e.Value.Kind == yamltree.Null {
		r.fail(e.Line, "action has no value: write allow, deny or require_approval")
	}
}

// explain leaves tags to checkTokens, and duplicate keys to the JSON reader.
func (r *yamlReader) explain(p yamltree.Problem) {
	switch p.Fault {
	case yamltree.UnknownAlias:
		r.fail(p.Line, "this alias has no anchor above it: define one with &, or put a name that starts with * in quotes")
	case yamltree.KeyNotText:
		r.fail(p.Line, "this key is not text: put it in quotes")
	case yamltree.BadMerge:
		r.fail(p.FirstLine, "<< merges keys: give it the alias of an entry, as in <<: *name")
	case yamltree.TooLarge:
		r.fail(p.Line, "with its aliases written out, the policy is over %d KiB: use fewer aliases", maxExpanded>>10)
	}
}

// A lineWriter writes each piece on its line, unless it is past that line already.
type lineWriter struct {
	bytes.Buffer
	line int
}

func (w *lineWriter) at(line int, text string) {
	for ; w.line < line; w.line++ {
		w.WriteByte('\n')
	}
	w.WriteString(text)
}

func (w *lineWriter) value(n yamltree.Node) {
	switch n.Kind {
	case yamltree.Null:
		w.at(n.Line, "null")
	case yamltree.Scalar:
		w.at(n.Line, n.Text)
	case yamltree.List:
		w.at(n.Line, "[")
		for i, item := range n.Items {
			if i > 0 {
				w.WriteByte(',')
			}
			w.value(item)
		}
		w.WriteByte(']')
	case yamltree.Mapping:
		w.at(n.KeyLine, "{")
		for i, e := range n.Entries {
			if i > 0 {
				w.WriteByte(',')
			}
			w.at(e.Line, e.Key+":")
			w.value(e.Value)
		}
		w.WriteByte('}')
	}
}
