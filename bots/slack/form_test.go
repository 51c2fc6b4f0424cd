package slack

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/bots/internal/chat"
)

func TestEachFieldGetsAnInputThatHoldsIt(t *testing.T) {
	t.Parallel()
	few, many := []string{"a", "b"}, strings.Split("abcdefghijk", "")
	for _, c := range []struct {
		field card.Field
		want  []string
	}{
		{card.Field{Type: card.Paragraph}, []string{`"plain_text_input"`, `"multiline":true`, `"max_length":3000`}},
		{card.Field{Type: card.Line, Initial: "a\nb"}, []string{`"initial_value":"a\nb"`, `"multiline":true`}},
		{card.Field{Type: card.Line, Initial: "😀😀", MaxLength: 2, Optional: true}, []string{`"max_length":4`, `"optional":true`}},
		{card.Field{Type: card.Number, Initial: "-6.20"}, []string{`"number_input"`, `"is_decimal_allowed":true`, `"initial_value":"-6.20"`}},
		{card.Field{Type: card.Number, Initial: "9007199254740993"}, []string{`"plain_text_input"`, `"9007199254740993"`}},
		{card.Field{Type: card.Choice, Options: few}, []string{`"radio_buttons"`, `"text":"b","emoji":false},"value":"1"`}},
		{card.Field{Type: card.Choice, Options: few, Optional: true}, []string{`"static_select"`}},
		{card.Field{Type: card.Choice, Options: many}, []string{`"static_select"`}},
		{card.Field{Type: card.Choices, Options: few}, []string{`"checkboxes"`}},
		{card.Field{Type: card.Choices, Options: many}, []string{`"multi_static_select"`}},
		{card.Field{Type: card.Choices, Options: []string{strings.Repeat("x", 80) + "a", strings.Repeat("x", 80) + "b"}}, []string{`"2. xxx`, `(cut)"`}},
	} {
		c.field.Name, c.field.Label = "f0", "<!channel> *label*"
		drawn, err := json.Marshal(inputBlock(c.field, false))
		if err != nil {
			t.Fatal(err)
		}
		got := string(drawn)
		if slices.ContainsFunc(c.want, func(want string) bool { return !strings.Contains(got, want) }) ||
			strings.Contains(got, "mrkdwn") || strings.Contains(got, `"text":""`) {
			t.Errorf("%+v is drawn as %s, want %s", c.field, got, c.want)
		}
	}
}

func TestEveryInputIsReadBack(t *testing.T) {
	t.Parallel()
	var in interaction
	if err := json.Unmarshal([]byte(`{"view":{"state":{"values":{
		"text":{"text":{"value":"1"}}, "f0":{"f0":{"value":null}},
		"f1":{"f1":{"selected_option":{"value":"0"}}}, "f2":{"f2":{"selected_option":null}},
		"f3":{"f3":{"selected_options":[{"value":"0"},{"value":"2"}]}}, "f4":{"f4":{"selected_options":[]}}}}}}`), &in); err != nil {
		t.Fatal(err)
	}
	want := card.Values{"text": {"1"}, "f0": {""}, "f1": {"0"}, "f2": {""}, "f3": {"0", "2"}, "f4": {""}}
	if got := in.entered(); !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("read %q", got)
	}
}

func TestARefusalGoesUnderAFieldThatTheFormHas(t *testing.T) {
	t.Parallel()
	for field, want := range map[string]string{"f1": "f1", "f4": "f0", "text": "f0"} {
		next := afterSubmit(chat.Response{Field: field, Text: "No."}, card.Values{"f0": {"a"}, "f1": {""}})
		if next.ResponseAction != slack.RAErrors || !maps.Equal(next.Errors, map[string]string{want: "No."}) {
			t.Errorf("a refusal of %s gives %+v", field, next)
		}
	}
}
