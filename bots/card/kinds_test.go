package card

import (
	"slices"
	"testing"

	"github.com/handoff/handoff/relay/api"
)

func TestEveryKindHasACompleteRow(t *testing.T) {
	t.Parallel()
	for _, kind := range api.Kinds() {
		view, ok := kinds[kind]
		if !ok || view.pending == "" || view.settled == "" || view.done == "" || view.answer.help == "" || view.answer.buttons == nil {
			t.Errorf("%s needs a complete row in kinds, and has %+v", kind, view)
		}
	}
	if len(kinds) != len(api.Kinds()) {
		t.Errorf("kinds has %d rows for %d kinds", len(kinds), len(api.Kinds()))
	}
}

func TestATypedReplyDoesWhatAButtonDoes(t *testing.T) {
	t.Parallel()
	for _, kind := range api.Kinds() {
		for _, options := range [][]string{nil, {"eu", "us"}} {
			m := pending(kind, func(r *api.Request) { r.Options = options })
			typed := RepliesTo(m.Request).Action
			if !slices.ContainsFunc(New(m).Buttons, func(b Button) bool { in, _ := Input(b.ID, nil); return in.Action == typed }) {
				t.Errorf("%s with options %q: no button does %q", kind, options, typed)
			}
		}
	}
}

func TestAnUnknownKindSaysSoAndCanOnlyBeRefused(t *testing.T) {
	t.Parallel()
	m := pending("payment", nil)
	c := New(m)
	equal(t, c.Title, "deploy-bot has a request of an unknown kind")
	equal(t, labels(c.Buttons), labelCannot)
	equal(t, string(RepliesTo(m.Request).Action), string(api.ActionDeny))
}

// The ids and the field's name are written out, as posted messages hold them.
func TestReleasedButtonsAndFormsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	for id, want := range map[string]api.Input{
		"approve":       {Action: api.ActionApprove},
		"deny":          {Action: api.ActionDeny},
		"deny_note":     {Action: api.ActionDeny, Text: "entered"},
		"done":          {Action: api.ActionDone},
		"code":          {Action: api.ActionCode, Text: "entered"},
		"answer":        {Action: api.ActionAnswer, Text: "entered"},
		"option_3":      {Action: api.ActionChoose, Option: 3},
		"grant_same":    {Action: api.ActionGrantSame},
		"grant_similar": {Action: api.ActionGrantSimilar},
		"grant_tool":    {Action: api.ActionGrantTool},
		"revoke":        {Action: api.ActionRevoke},
		"pause":         {Action: api.ActionPause},
		"resume":        {Action: api.ActionResume},
	} {
		if got, ok := Input(id, Values{"text": {"entered"}, "other": {"ignored"}}); !ok || got != want {
			t.Errorf("%s gives %+v, %t; want %+v", id, got, ok, want)
		}
	}
}
