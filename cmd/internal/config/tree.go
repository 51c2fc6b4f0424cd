package config

import (
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// A node is a YAML value with aliases and the environment resolved. Scalars
// stay text until a setting gives them a type, so that an id keeps every digit
// and quotes make no difference. The zero node is a value that was left out.
type node struct {
	text    string
	items   []node
	entries []entry
	line    int
	env     []string // the variables and files that text was filled in from
}

type entry struct {
	key  string
	line int
	node node
}

// Braces end a value in {key: ${NAME}}, so the parser is shown private-use
// characters in their place. The variable is read only after parsing, where its
// value can no longer be taken for YAML.
var (
	reference       = regexp.MustCompile(`\$\{(file:[^{}\n]+|[A-Za-z_]\w*(?::-[^{}\n]*)?)\}`)
	maskedReference = regexp.MustCompile("\uE000(\\w+)\uE001")
)

// mask also writes each reference in hex, as a path or a default may hold YAML's punctuation.
func mask(text string) string {
	return reference.ReplaceAllStringFunc(text, func(ref string) string {
		return "\uE000" + hex.EncodeToString([]byte(ref[2:len(ref)-1])) + "\uE001"
	})
}

func unmask(text string) string {
	return maskedReference.ReplaceAllStringFunc(text, func(ref string) string { return "${" + referenceName(ref) + "}" })
}

// referenceName returns what stood between the braces of a masked reference.
func referenceName(masked string) string {
	name, _ := hex.DecodeString(strings.Trim(masked, "\uE000\uE001")) // mask wrote it
	return string(name)
}

func parseTree(r *report, data []byte, getenv func(string) string) node {
	// These decoders replace what they cannot read, and never fail.
	data, _, _ = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	// The parser miscounts lines that end in CRLF, and text pasted from a web
	// page or a chat has no-break spaces that look like the plain ones it needs.
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data))
	file, err := parser.ParseBytes([]byte(mask(text)), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		line, cause := 1, "it cannot be parsed"
		// The error's own text quotes the lines around it, secrets included.
		if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
			line = syntax.GetToken().Position.Line
			cause, _, _ = strings.Cut(syntax.GetMessage(), ": ") // the rest is from the file
		}
		r.failAt(line, "this is not valid YAML (%s); indent with spaces, close each quote and bracket, and quote a value that holds \": \"", cause)
		return node{}
	}
	b := builder{report: r, getenv: getenv, source: strings.Split(text, "\n"), anchors: map[string]node{}}
	var root node
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive {
			continue
		}
		switch n := b.build(doc.Body); {
		case root.empty():
			root = n
		case !n.empty():
			r.failAt(n.line, "a second YAML document starts here; remove the --- above it")
		}
	}
	return root
}

func (n node) empty() bool { return n.text == "" && len(n.items) == 0 && len(n.entries) == 0 }

func (n node) find(key string) int {
	return slices.IndexFunc(n.entries, func(e entry) bool { return e.key == key })
}

type builder struct {
	*report
	getenv  func(string) string
	source  []string // the file's lines
	anchors map[string]node
	key     string // the one whose value is being built
}

func (b builder) build(from ast.Node) node {
	if from == nil {
		return node{}
	}
	line := from.GetToken().Position.Line
	switch from := from.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
		return node{line: line}
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			b.failAt(line, "a value that starts with ! is a YAML tag, and handoff has none; quote the value, or write ${NAME} to read the environment")
		}
		return b.build(from.Value)
	case *ast.AnchorNode:
		n := b.build(from.Value)
		b.anchors[from.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		n, ok := b.anchors[name]
		if !ok {
			b.failAt(line, "this alias has no anchor above it; define one with &, or quote a value that starts with *")
		}
		return n
	case *ast.SequenceNode:
		n := node{line: line}
		for _, item := range from.Values {
			n.items = append(n.items, b.build(item))
		}
		return n
	case *ast.MappingNode:
		return b.mapping(line, from.Values)
	case *ast.LiteralNode:
		return b.scalar(line, from.Value.Value)
	default:
		return b.scalar(line, from.GetToken().Value)
	}
}

func (b builder) mapping(line int, pairs []*ast.MappingValueNode) node {
	n := node{line: line}
	var merged []entry
	for _, pair := range pairs {
		key := pair.Key.GetToken()
		b.key = norm.NFC.String(unmask(key.Value))
		e := entry{key: b.key, line: key.Position.Line, node: b.build(pair.Value)}
		b.checkComment(e)
		switch first := n.find(e.key); {
		case pair.Key.IsMergeKey():
			for _, source := range append([]node{e.node}, e.node.items...) {
				if source.text != "" {
					b.failAt(e.line, "<< merges keys into this section; give it an alias of a section, as in <<: *name")
				}
				merged = append(merged, source.entries...)
			}
		case first >= 0:
			b.failAt(e.line, "the key %s is already set on line %d; keep one of the two", quote(e.key), n.entries[first].line)
		default:
			n.entries = append(n.entries, e)
		}
	}
	for _, e := range merged {
		if n.find(e.key) < 0 {
			n.entries = append(n.entries, e)
		}
	}
	return n
}

func (b builder) scalar(line int, text string) node {
	if strings.Contains(text, "${") {
		b.failAt(line, "only ${NAME} and ${NAME:-default} read the environment, and ${file:PATH} a file; a default cannot hold braces")
	}
	n := node{line: line}
	written := text
	text = maskedReference.ReplaceAllStringFunc(text, func(ref string) string {
		inside := referenceName(ref)
		if path, ok := strings.CutPrefix(inside, "file:"); ok {
			n.env = append(n.env, path)
			return b.fileValue(line, strings.TrimSpace(path))
		}
		name, _, _ := strings.Cut(inside, ":-") // a default may be a secret
		n.env = append(n.env, "$"+name)
		return b.variableValue(line, inside, ref == written)
	})
	// A secret that came from a file often ends in a new line.
	n.text = strings.TrimSpace(text)
	return n
}
