package slack

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/slack-go/slack"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

func TestAFormIsDrawnAndReadFieldByField(t *testing.T) {
	t.Parallel()
	fields := []card.Field{{Name: "b", Type: card.Paragraph, Initial: "one\ntwo"}, {Name: "a", Type: card.OneTimeCode}}
	blocks := modal(&card.Form{Fields: fields}, "answer", relay.Event{}).Blocks.BlockSet
	if len(blocks) != len(fields) {
		t.Fatalf("%d blocks for %d fields", len(blocks), len(fields))
	}
	for i, field := range fields {
		block := blocks[i].(*slack.InputBlock)
		input := block.Element.(*slack.PlainTextInputBlockElement)
		// Slack refuses a view in which two inputs ask for the focus.
		if block.BlockID != field.Name || input.ActionID != field.Name || input.InitialValue != field.Initial ||
			input.Multiline != (i == 0) || input.FocusOnLoad != (i == 0) {
			t.Errorf("%+v is drawn as %+v", field, input)
		}
	}

	var in interaction
	if err := json.Unmarshal([]byte(`{"view":{"state":{"values":{"b":{"b":{"value":"1"}},"a":{"a":{"value":"2"}}}}}}`), &in); err != nil {
		t.Fatal(err)
	}
	if got := in.entered(); !maps.EqualFunc(got, card.Values{"b": {"1"}, "a": {"2"}}, slices.Equal) {
		t.Errorf("read %q", got)
	}
}
