package discord

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/card"
)

func TestEachFieldGetsAnInputThatHoldsIt(t *testing.T) {
	t.Parallel()
	few, many, long := []string{"a", "b"}, strings.Split("abcdefghijk", ""), strings.Repeat("x", 60)
	for _, c := range []struct {
		field card.Field
		want  []string
	}{
		{card.Field{Type: card.Paragraph}, []string{`"type":18`, `"type":4,`, `"required":true`, `"style":2`, `"max_length":4000`}},
		{card.Field{Type: card.Line, Initial: "a\nb"}, []string{`"value":"a\nb"`, `"style":2`}},
		{card.Field{Type: card.Line, Initial: "😀😀", MaxLength: 2, Optional: true}, []string{`"style":1`, `"max_length":4}`, `"required":false`}},
		{card.Field{Type: card.Number}, []string{`"placeholder":"A number"`}},
		{card.Field{Type: card.Line, Label: long, Hint: "A hint."}, []string{`(cut)","description":"` + long + `"`}},
		{card.Field{Type: card.Line, Hint: long + ". " + long + "."}, []string{`"description":"` + long + `."`}},
		{card.Field{Type: card.Choice, Options: few}, []string{`"type":21`, `{"label":"b","value":"1"}]}`}},
		{card.Field{Type: card.Choice, Options: few[:1]}, []string{`"type":3,`}},
		{card.Field{Type: card.Choice, Options: many, Optional: true}, []string{`"type":3,`, `"min_values":0}`}},
		{card.Field{Type: card.Choices, Options: few}, []string{`"type":22`, `],"max_values":2`}},
		{card.Field{Type: card.Choices, Options: many}, []string{`"type":3,`, `"max_values":11`}},
		{card.Field{Type: card.Choices, Options: []string{long + long + "a", long + long + "b"}}, []string{`"2. xxx`, `(cut)"`}},
	} {
		drawn, err := json.Marshal(form(target{}, &card.Form{Fields: []card.Field{c.field}}))
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(c.want, func(want string) bool { return !strings.Contains(string(drawn), want) }) {
			t.Errorf("%+v is drawn as %s, want %s", c.field, drawn, c.want)
		}
	}
}

func TestEveryInputIsReadBack(t *testing.T) {
	t.Parallel()
	var i interaction
	// The first is in an action row, as the first release drew it.
	if err := json.Unmarshal([]byte(`{"data":{"components":[{"type":1,"components":[{"custom_id":"text","value":"1"}]},
		{"component":{"custom_id":"f0","value":"2"}}, {"component":{"custom_id":"f1","value":null}},
		{"component":{"custom_id":"f2","values":["0","2"]}}, {"component":{"custom_id":"f3","values":[]}}]}}`), &i); err != nil {
		t.Fatal(err)
	}
	if got := i.entered(); !maps.EqualFunc(got, card.Values{"text": {"1"}, "f0": {"2"}, "f1": {""}, "f2": {"0", "2"}, "f3": {}}, slices.Equal) {
		t.Errorf("read %q", got)
	}
	if got := i.refusal("f1", "No."); !strings.HasPrefix(got, "Field 3 of 5: No.") {
		t.Errorf("the refusal reads %q", got)
	}
}
