package yamltree

import (
	"cmp"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

// A Fault is something that parses as YAML, and that a reader may refuse.
type Fault int

// The faults, each with what the tree holds in its place.
const (
	CustomTag    Fault = iota // as in !env NAME; the tag is dropped
	UnknownAlias              // null
	KeyNotText                // an empty key
	DuplicateKey              // both entries
	BadMerge                  // << was given what is no mapping; nothing is merged from it
	TooLarge                  // over [Builder.MaxSize]; the rest is left out
)

// A Problem is a fault at its place in the file.
type Problem struct {
	Fault Fault
	Line  int
	// Text is the key for DuplicateKey, and for BadMerge the text that << was given, if any.
	Text string
	// FirstLine is where the key was first set for DuplicateKey, and where the mapping's
	// keys begin for BadMerge.
	FirstLine int
}

// A Builder makes trees. It calls its functions, which must all be set, in the order in
// which it reads the file. It carries on after a problem, so one run can show them all.
type Builder struct {
	// Key returns what to store for the text of a key.
	Key func(line int, text string) string
	// Scalar may rewrite a scalar. key is the nearest key above it, and is empty at the top.
	// It sees an anchored value once, however many aliases that has.
	Scalar func(key string, n *Node)
	// Entry sees each entry as it was written, including <<.
	Entry   func(Entry)
	Problem func(Problem)
	// PlainKeys takes each key's first token as the key, and reads no alias, anchor or tag there.
	PlainKeys bool
	// MaxSize bounds a tree's bytes with its aliases expanded. Zero is no bound.
	MaxSize int

	anchors  map[string]Node
	tooLarge bool
}

// Build returns a document's tree. Anchors carry over from earlier documents.
func (b *Builder) Build(doc Document) Node {
	if b.anchors == nil {
		b.anchors = map[string]Node{}
	}
	return b.build(doc.body, place{})
}

// A place is where a node stands: as a key, or in the value of one.
type place struct {
	isKey bool
	under string
}

func (b *Builder) build(from ast.Node, at place) Node {
	if from == nil || b.tooLarge {
		return Node{}
	}
	line := from.GetToken().Position.Line
	switch from := from.(type) {
	case *ast.NullNode:
		return Node{Line: line, size: len("null")}
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			b.Problem(Problem{Fault: CustomTag, Line: line})
		}
		return b.build(from.Value, at)
	case *ast.MappingKeyNode:
		return b.build(from.Value, at)
	case *ast.AnchorNode:
		n := b.build(from.Value, at)
		b.anchors[from.Name.GetToken().Value] = n
		return n
	case *ast.AliasNode:
		n, ok := b.anchors[from.Value.GetToken().Value]
		if !ok {
			b.Problem(Problem{Fault: UnknownAlias, Line: line})
		}
		return n
	case *ast.SequenceNode:
		n := Node{Kind: List, Line: line, size: len("[]")}
		for _, value := range from.Values {
			item := b.build(value, at)
			n.Items = append(n.Items, item)
			b.grow(&n.size, item.size+len(","), line)
		}
		return n
	case *ast.MappingNode:
		return b.mapping(line, from.Values)
	case *ast.MappingValueNode:
		return b.mapping(line, []*ast.MappingValueNode{from})
	case *ast.LiteralNode:
		return b.scalar(line, from.Value.Value, at)
	default:
		return b.scalar(line, from.GetToken().Value, at)
	}
}

func (b *Builder) scalar(line int, text string, at place) Node {
	n := Node{Kind: Scalar, Line: line, Text: text}
	if at.isKey {
		n.Text = b.Key(line, text)
	} else {
		b.Scalar(at.under, &n)
	}
	n.size = len(n.Text)
	return n
}

func (b *Builder) mapping(line int, pairs []*ast.MappingValueNode) Node {
	n := Node{Kind: Mapping, Line: line, size: len("{}")}
	setOn := map[string]int{} // each key's first line
	add := func(e Entry) {
		n.Entries, setOn[e.Key] = append(n.Entries, e), cmp.Or(setOn[e.Key], e.Line)
		b.grow(&n.size, len(e.Key)+e.Value.size+len(":,"), max(n.KeyLine, e.Line))
	}
	var merges []Entry
	for _, pair := range pairs {
		e := b.entry(pair)
		n.KeyLine = cmp.Or(n.KeyLine, e.Line)
		if pair.Key.IsMergeKey() {
			merges = append(merges, e)
			continue
		}
		if first, ok := setOn[e.Key]; ok {
			b.Problem(Problem{Fault: DuplicateKey, Line: e.Line, Text: e.Key, FirstLine: first})
		}
		add(e)
	}
	merged := 0 // keys that are overridden cost time too, so whole sources count
	for _, merge := range merges {
		sources := []Node{merge.Value}
		if merge.Value.Kind == List {
			sources = merge.Value.Items
		}
		for _, source := range sources {
			if source.Kind != Mapping {
				b.Problem(Problem{Fault: BadMerge, Line: merge.Line, Text: source.Text, FirstLine: n.KeyLine})
			}
			if b.grow(&merged, source.size, n.KeyLine); b.tooLarge {
				return n
			}
			for _, e := range source.Entries {
				if _, ok := setOn[e.Key]; !ok {
					add(e)
				}
			}
		}
	}
	return n
}

func (b *Builder) entry(pair *ast.MappingValueNode) Entry {
	var key Node
	if first := pair.Key.GetToken(); b.PlainKeys {
		key = b.scalar(first.Position.Line, first.Value, place{isKey: true})
	} else {
		key = b.build(pair.Key, place{isKey: true})
	}
	e := Entry{Key: key.Text, Line: key.Line}
	if e.Value = b.build(pair.Value, place{under: e.Key}); b.tooLarge {
		return e
	}
	if key.Kind != Scalar {
		b.Problem(Problem{Fault: KeyNotText, Line: e.Line})
	}
	b.Entry(e)
	return e
}

// grow adds to a size, and reports the first one that passes MaxSize.
func (b *Builder) grow(size *int, by, line int) {
	if *size += by; b.MaxSize > 0 && *size > b.MaxSize && !b.tooLarge {
		b.tooLarge = true
		b.Problem(Problem{Fault: TooLarge, Line: line})
	}
}
