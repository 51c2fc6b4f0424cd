package yamltree

import "slices"

// A Kind says which of a [Node]'s fields hold its value.
type Kind int

// The kinds of node.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

// A Node is a YAML value. The zero Node is a value that was left out. An alias shares
// its anchor's lines, items and entries, so a tree must not be changed in place.
type Node struct {
	Kind    Kind
	Line    int
	KeyLine int // of a mapping's first key, which may come after the line of its {
	Text    string
	Sources []string // the variables and files that [Builder.Scalar] filled Text in from
	Items   []Node
	Entries []Entry // its own in the file's order, and then those that << adds

	size int // in bytes, written as {key:value,} with every alias expanded
}

// An Entry is one key of a mapping, with its value.
type Entry struct {
	Key   string
	Line  int
	Value Node
}

// Empty reports whether n has no text, items or entries.
func (n Node) Empty() bool { return n.Text == "" && len(n.Items) == 0 && len(n.Entries) == 0 }

// Find returns the first entry with a key, or the zero Entry and false.
func (n Node) Find(key string) (Entry, bool) {
	if i := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key == key }); i >= 0 {
		return n.Entries[i], true
	}
	return Entry{}, false
}
