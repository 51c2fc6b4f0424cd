package card

import (
	"html"
	"strings"
	"testing"
)

func TestCut(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		text  string
		limit int
		want  string
	}{
		{"a&b", 7, "a&amp;b"},
		{"a&&&b", 16, "a&amp;… (cut)"},
		{strings.Repeat("😀", 6), 10, "😀… (cut)"},
		{"ab‹U+202E›cdefghijkl", 14, "ab… (cut)"},
		{"abcdefgh", 3, "…"},
		{"abcdefgh", 0, ""},
	} {
		got, cut := Cut(c.text, c.limit, html.EscapeString)
		if got != c.want || cut == (html.UnescapeString(got) == c.text) {
			t.Errorf("Cut(%q, %d) = %q, %t; want %q", c.text, c.limit, got, cut, c.want)
		}
	}
}

func TestFitShowsTheStartOfEveryPart(t *testing.T) {
	t.Parallel()
	c := Card{Parts: []Part{{Text: strings.Repeat("a", 500)}, {Text: "short&"}, {Text: strings.Repeat("b", 500)}}}
	parts, cut := c.Fit(50, html.EscapeString)
	equal(t, parts[0].Text, strings.Repeat("a", 13)+cutMark)
	equal(t, parts[1].Text, "short&amp;")
	equal(t, parts[2].Text, strings.Repeat("b", 13)+cutMark)
	if !cut {
		t.Error("the cut is not reported")
	}
	if parts, cut = c.Fit(1010, html.EscapeString); cut || len(parts[0].Text) != 500 {
		t.Errorf("parts that just fit are cut: %+v", parts)
	}
}

func FuzzFit(f *testing.F) {
	f.Add("a&b<c", "😀😀😀😀😀😀😀😀", 20)
	f.Add("\u202e\u202d\u202e", strings.Repeat("&", 100), 40)
	f.Add("", "x", 0)
	f.Fuzz(func(t *testing.T, first, second string, budget int) {
		budget &= 0xfff
		c := Card{Parts: []Part{{Text: cleanCode(first)}, {Text: cleanCode(second)}}}
		parts, cut := c.Fit(budget, html.EscapeString)
		width, whole := 0, 0
		for i, part := range parts {
			width += Width(part.Text)
			whole += Width(html.EscapeString(c.Parts[i].Text))
			start := strings.TrimSuffix(strings.TrimSuffix(html.UnescapeString(part.Text), cutMark), "…")
			if !strings.HasPrefix(c.Parts[i].Text, start) {
				t.Errorf("%q is not the start of %q", part.Text, c.Parts[i].Text)
			}
		}
		if width > budget || cut != (whole > budget) {
			t.Errorf("%d units became %d in a budget of %d, with cut %t", whole, width, budget, cut)
		}
	})
}
