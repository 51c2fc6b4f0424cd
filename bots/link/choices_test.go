package link

import (
	"net/url"
	"strings"
	"testing"

	"github.com/handoff/handoff/bots/internal/card"
	"github.com/handoff/handoff/relay"
)

func TestARefusedFormKeepsEveryTypeOfField(t *testing.T) {
	t.Parallel()
	form := &card.Form{Fields: []card.Field{
		{Name: "f0", Type: card.Number, Label: "Seats"},
		{Name: "f1", Type: card.Choice, Label: "Region", Options: []string{"Europe", "America"}},
		{Name: "f2", Type: card.Choices, Label: "Extras", Options: []string{"Backups", "<Support>", "Audit log"}},
		{Name: "f3", Type: card.Line, Label: "Remark", Optional: true},
	}}
	c := card.Card{Buttons: []card.Button{{ID: "answer", Label: "Answer", Style: card.Primary, Form: form}}}
	p := page{Title: "deploy-bot has a question", Prompt: &prompt{Choices: newChoices(card.Page{Card: c})}}
	values := entered(url.Values{"f0": {"12"}, "f1": {"1"}, "f2": {"0", "2"}, "f3": {`"Soon"`}})
	p.refuse("answer", values, &relay.Error{Code: relay.InvalidArgument, Message: "Choose fewer.", Field: 3})

	var drawn strings.Builder
	if err := layout().Execute(&drawn, p); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`name="f0" type="text" value="12"`, `name="f1" value="1" type="radio" required checked`,
		`name="f2" value="0" type="checkbox" checked`, `name="f2" value="1" type="checkbox"><span>&lt;Support&gt;`,
		`name="f2" value="2" type="checkbox" checked`, `value="&#34;Soon&#34;"`,
		`id="answer-f2-about"><p class="problem" role="alert">Choose fewer.`,
	} {
		if !strings.Contains(drawn.String(), want) {
			t.Errorf("%s is not on the page", want)
		}
	}
}
