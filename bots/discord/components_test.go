package discord

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/bwmarrin/discordgo"

	"github.com/handoff/handoff/bots/internal/card"
)

func TestAFormIsDrawnAndReadFieldByField(t *testing.T) {
	t.Parallel()
	fields := []card.Field{{Name: "b", Type: card.Paragraph, Initial: "one\ntwo"}, {Name: "a", Type: card.OneTimeCode}}
	drawn := form(target{}, &card.Form{Fields: fields}).Components
	if len(drawn) != len(fields) {
		t.Fatalf("%d rows for %d fields", len(drawn), len(fields))
	}
	for i, field := range fields {
		input := drawn[i].Components[0].(discordgo.TextInput)
		if input.CustomID != field.Name || input.Value != field.Initial || (input.Style == discordgo.TextInputParagraph) != (i == 0) {
			t.Errorf("%+v is drawn as %+v", field, input)
		}
	}

	var i interaction
	both := `{"data":{"components":[{"components":[{"custom_id":"b","value":"1"}]},{"component":{"custom_id":"a","value":"2"}}]}}`
	if err := json.Unmarshal([]byte(both), &i); err != nil {
		t.Fatal(err)
	}
	if got := i.entered(); !maps.EqualFunc(got, card.Values{"b": {"1"}, "a": {"2"}}, slices.Equal) {
		t.Errorf("read %q", got)
	}
}
