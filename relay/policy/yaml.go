package policy

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The parser stores each value's whole path, so its memory grows with the product of these.
const (
	maxYAMLTokens = 50_000
	maxYAMLDepth  = 16
	maxYAMLIndent = 100
	maxYAMLKey    = 256
)

const quoteIt = `put a value in single quotes if it starts with *, ! or a quote, or holds ": "`

// A yamlValue is a scalar, a list or a mapping, with its aliases resolved.
type yamlValue struct {
	line    int
	open    string // the JSON of a scalar, or the opening bracket
	close   string
	members []yamlMember
	size    int // of its JSON, in which each alias is written out
}

type yamlMember struct {
	line  int
	key   string // as JSON with its colon, and empty in a list
	value *yamlValue
}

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
	// The lexer miscounts lines that end in CRLF, and drops a tag that ends the text.
	// Pasted text has no-break spaces.
	tokens := lexer.Tokenize(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(text)) + "\n")
	if err := checkTokens(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey()) // the JSON reader reports duplicates
	if err != nil {
		line, cause := 1, err.Error()
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			line, cause = syntax.GetToken().Position.Line, syntax.GetMessage()
		}
		return nil, yamlError(line, "the file is not YAML (%s): indent with spaces, close each quote and bracket, and %s", cause, quoteIt)
	}
	var root *yamlValue
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		if root != nil {
			return nil, yamlError(doc.Body.GetToken().Position.Line, "a second YAML document starts here: remove the --- above it")
		}
		if root, err = (anchors{}).build(doc.Body); err != nil {
			return nil, err
		}
	}
	if root == nil || root.open == "null" {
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

type anchors map[string]*yamlValue

func (a anchors) build(node ast.Node) (v *yamlValue, err error) {
	line := node.GetToken().Position.Line
	switch node := node.(type) {
	case *ast.NullNode:
		return &yamlValue{line: line, open: "null", size: len("null")}, nil
	case *ast.TagNode:
		return a.build(node.Value)
	case *ast.MappingKeyNode:
		return a.build(node.Value)
	case *ast.AnchorNode:
		v, err = a.build(node.Value)
		a[node.Name.GetToken().Value] = v
		return v, err
	case *ast.AliasNode:
		if v = a[node.Value.GetToken().Value]; v == nil {
			return nil, yamlError(line, "this alias has no anchor above it: define one with &, or put a name that starts with * in quotes")
		}
		return v, nil
	case *ast.SequenceNode:
		v = &yamlValue{line: line, open: "[", close: "]"}
		for _, item := range node.Values {
			value, err := a.build(item)
			if err != nil {
				return nil, err
			}
			v.members = append(v.members, yamlMember{value: value})
		}
		return v, v.measure()
	case *ast.MappingNode:
		return a.mapping(node.Values)
	case *ast.MappingValueNode:
		return a.mapping([]*ast.MappingValueNode{node})
	case *ast.LiteralNode:
		return yamlString(line, node.Value.Value)
	default:
		return yamlString(line, node.GetToken().Value)
	}
}

func yamlString(line int, text string) (*yamlValue, error) {
	quoted, err := jsontext.AppendQuote(nil, text)
	if err != nil {
		return nil, yamlError(line, "this text has an escape that is no character: remove it")
	}
	return &yamlValue{line: line, open: string(quoted), size: len(quoted)}, nil
}

func (a anchors) mapping(pairs []*ast.MappingValueNode) (*yamlValue, error) {
	v := &yamlValue{open: "{", close: "}"}
	var merged []*yamlValue
	set := map[string]bool{}
	for _, pair := range pairs {
		key, err := a.build(pair.Key)
		if err != nil {
			return nil, err
		}
		value, err := a.build(pair.Value)
		switch {
		case err != nil:
			return nil, err
		case pair.Key.IsMergeKey() && value.open == "[":
			for _, item := range value.members {
				merged = append(merged, item.value)
			}
		case pair.Key.IsMergeKey():
			merged = append(merged, value)
		case key.open[0] != '"':
			return nil, yamlError(key.line, "this key is not text: put it in quotes")
		case value.open == "null" && key.open == `"action"`: // it would otherwise let the tool through
			return nil, yamlError(key.line, "action has no value: write allow, deny or require_approval")
		default:
			v.members, set[key.open+":"] = append(v.members, yamlMember{key.line, key.open + ":", value}), true
		}
		v.line = cmp.Or(v.line, key.line)
	}
	size := 0
	for _, source := range merged {
		if source.open != "{" {
			return nil, yamlError(v.line, "<< merges keys: give it the alias of an entry, as in <<: *name")
		}
		if size += source.size; size > 2*maxFile {
			return nil, errExpands(v.line)
		}
		for _, m := range source.members {
			if !set[m.key] {
				v.members, set[m.key] = append(v.members, m), true
			}
		}
	}
	return v, v.measure()
}

func (v *yamlValue) measure() error {
	v.size = len("{}")
	for _, m := range v.members {
		if v.size += len(m.key) + m.value.size + len(","); v.size > 2*maxFile {
			return errExpands(max(v.line, m.line))
		}
	}
	return nil
}

func errExpands(line int) error {
	return yamlError(line, "with its aliases written out, the policy is over %d KiB: use fewer aliases", 2*maxFile>>10)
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

func (w *lineWriter) value(v *yamlValue) {
	w.at(v.line, v.open)
	for i, m := range v.members {
		if i > 0 {
			w.WriteByte(',')
		}
		w.at(m.line, m.key)
		w.value(m.value)
	}
	w.WriteString(v.close)
}
