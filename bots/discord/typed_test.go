package discord

import (
	"encoding/json"
	"testing"
)

func TestOnlyAPersonsDMAnswers(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]bool{
		`{"type":0,"author":{"id":"1"}}`:                  true,
		`{"type":19,"author":{"id":"1"}}`:                 true,
		`{"type":0,"author":{"id":"1","bot":true}}`:       false,
		`{"type":0,"author":{"id":"1"},"webhook_id":"7"}`: false,
		`{"type":0,"author":{"id":"1"},"guild_id":"7"}`:   false,
		`{"type":6,"author":{"id":"1"}}`:                  false,
	} {
		var m incoming
		if err := json.Unmarshal([]byte(message), &m); err != nil || m.typedInDM() != want {
			t.Errorf("%s: got %t, %v, want %t", message, m.typedInDM(), err, want)
		}
	}
}
