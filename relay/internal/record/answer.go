package record

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/toolcall"
)

// Accepts reports whether in is one of the answers that this request offers.
func (rec *Record) Accepts(in api.Input) bool {
	answer := api.Kind(rec.Kind).Rules().Answer
	switch in.Action {
	case api.ActionDeny:
		return true
	case api.ActionComment:
		return rec.Discuss
	case api.ActionGrantSame, api.ActionGrantSimilar, api.ActionGrantTool:
		shown := api.Request{Kind: api.Kind(rec.Kind), Tool: rec.ToolUse(), Review: rec.review(), ApprovalsNeeded: rec.ApprovalsNeeded}
		return shown.Grantable() && slices.Contains(shown.Review.Grants, in.Action)
	case api.ActionEdit:
		return len(rec.Editable) > 0
	case api.ActionChoose:
		return in.Option >= 0 && in.Option < len(rec.Options)
	case api.ActionApprove, api.ActionDone, api.ActionCode, api.ActionAnswer:
		return in.Action == answer && (len(rec.Options) == 0 || rec.AllowOther)
	default:
		return false
	}
}

// AnswerQuestion takes a form, or else the person's own words. A refusal leaves rec
// as it was.
func (rec *Record) AnswerQuestion(text string, form *api.Submission) error {
	switch {
	case rec.Fields != "":
		return rec.answerFields(form)
	case rec.MultiSelect && (form != nil || text == ""):
		return rec.answerChoices(form)
	case rec.MultiSelect:
		rec.Answer = toolcall.NumbersToLabels(text, rec.Options)
	case text == "":
		return api.Invalid("The answer is empty. Type one, or choose Can't do it.")
	default:
		rec.Answer = text
	}
	return nil
}

func (rec *Record) answerFields(form *api.Submission) error {
	fields, err := rec.formFields()
	if err != nil {
		return err
	}
	entries, err := api.ReadForm(fields, form)
	if err != nil {
		return err
	}
	answers := map[string]json.RawMessage{}
	for i, field := range fields {
		// Strings always encode.
		switch entry := entries[i]; {
		case entry == nil:
		case field.Type == api.FieldNumber:
			answers[field.Name] = json.RawMessage(entry[0])
		case field.Type == api.FieldChoices:
			answers[field.Name], _ = json.Marshal(entry)
		default:
			answers[field.Name], _ = json.Marshal(entry[0])
		}
	}
	encoded, err := json.Marshal(answers)
	rec.Answers = string(encoded)
	return err
}

// answerChoices reads the form of a [Request.MultiSelect].
func (rec *Record) answerChoices(form *api.Submission) error {
	entries, err := api.ReadForm([]api.Field{{Type: api.FieldChoices, Options: rec.Options, Optional: true}, {Optional: true}}, form)
	if err != nil {
		return err
	}
	said := slices.Concat(entries...)
	if len(said) == 0 {
		return &api.Error{Code: api.InvalidArgument, Field: 1, Message: "Choose at least one, or type an answer under Other."}
	}
	rec.Answer = strings.Join(said, toolcall.LabelSeparator)
	return nil
}
