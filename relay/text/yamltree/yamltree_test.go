package yamltree_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/relay/text/yamltree"
)

// build returns the first document's tree, with its scalars in upper case.
func build(t *testing.T, text string, maxSize int) (yamltree.Node, []yamltree.Problem) {
	t.Helper()
	docs, syntax := yamltree.Parse(yamltree.Tokenize(yamltree.Normalize(text)))
	if syntax != nil {
		t.Fatalf("%q: %+v", text, syntax)
	}
	var problems []yamltree.Problem
	b := yamltree.Builder{
		Key:     func(_ int, key string) string { return key },
		Scalar:  func(key string, n *yamltree.Node) { n.Text, n.Sources = strings.ToUpper(n.Text), []string{key} },
		Entry:   func(yamltree.Entry) {},
		Problem: func(p yamltree.Problem) { problems = append(problems, p) },
		MaxSize: maxSize,
	}
	root := b.Build(docs[0])
	return root, problems
}

func TestMergedKeysKeepTheirLinesAndYieldToOwnKeys(t *testing.T) {
	root, problems := build(t, "base: &b\r\n\u00a0\u00a0id: 007\r\n  name: old\r\nnext:\r\n  <<: *b\r\n  name: new\r\n", 0)
	next, _ := root.Find("next")
	var got []string
	for _, e := range next.Value.Entries {
		got = append(got, fmt.Sprint(e.Line, " ", e.Key, "=", e.Value.Text, e.Value.Sources))
	}
	if want := []string{"6 name=NEW[name]", "2 id=007[id]"}; !slices.Equal(got, want) || problems != nil {
		t.Errorf("got %q and %+v, want %q", got, problems, want)
	}
}

func TestEachProblemIsReportedAtItsLine(t *testing.T) {
	_, got := build(t, "a: !env x\nb: *nowhere\nnull: 1\na: 2\n<<: text\n", 0)
	want := []yamltree.Problem{
		{Fault: yamltree.CustomTag, Line: 1},
		{Fault: yamltree.UnknownAlias, Line: 2},
		{Fault: yamltree.KeyNotText, Line: 3},
		{Fault: yamltree.DuplicateKey, Line: 4, Text: "a", FirstLine: 1},
		{Fault: yamltree.BadMerge, Line: 5, Text: "TEXT", FirstLine: 1},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestBuildingStopsOnceAliasesPassTheBound(t *testing.T) {
	root, got := build(t, "a: &a [xxxx, xxxx, xxxx]\nb: &b [*a, *a, *a]\nc: [*b, *b, *b]\nd: *nowhere\n", 100)
	if want := []yamltree.Problem{{Fault: yamltree.TooLarge, Line: 3}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if _, ok := root.Find("d"); ok {
		t.Error("the rest of the file was built")
	}
}
