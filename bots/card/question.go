package card

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/handoff/handoff/relay/api"
)

const labelOther = "Other"

var (
	byOption  = answerMode{optionButtons, api.ActionChoose, "with an option or its number, or “no: a note”"}
	byChoices = answerMode{choicesButtons, api.ActionAnswer, "with the options' numbers, such as “1, 2”, or “no: a note”"}
	byFields  = answerMode{fieldsButtons, api.ActionAnswer, "“no: a note” to refuse"}
)

// questionMode returns the way to answer that a question offers.
func questionMode(r api.Request) answerMode {
	switch {
	case len(r.Fields) > 0:
		return byFields
	case r.MultiSelect:
		return byChoices
	case len(r.Options) > 0:
		return byOption
	default:
		return byText
	}
}

func otherButton(r api.Request) Button {
	return Button{ID: idOther, Label: labelOther, Form: textForm(r, "Answer the agent", "Your answer", "Send")}
}

func answerButtons(fields []Field) []Button {
	form := &Form{Title: "Answer the agent", Submit: "Send", Fields: fields}
	return []Button{{ID: idAnswer, Label: "Answer", Style: Primary, Form: form}, cannotButton()}
}

func choicesButtons(r api.Request) []Button {
	other := textForm(r, "", labelOther, "").Fields[0]
	other.Name, other.Optional = FieldName(1), true
	return answerButtons([]Field{
		{Name: FieldName(0), Type: Choices, Label: "Choose any", Options: choiceLabels(r.Options), Optional: true},
		other,
	})
}

func fieldsButtons(r api.Request) []Button {
	fields := make([]Field, len(r.Fields))
	for i, asked := range r.Fields {
		field := Field{Name: FieldName(i), Label: CleanLine(asked.Label), Options: choiceLabels(asked.Options), Optional: asked.Optional}
		field.Hint = name(r.Agent) + " asks this, and will read your answer."
		switch asked.Type {
		case api.FieldChoice:
			field.Type = Choice
		case api.FieldChoices:
			field.Type = Choices
		case api.FieldNumber:
			field.Type = Number
		default:
			field.Type, field.MaxLength = Paragraph, api.MaxText
		}
		if len(field.Options) == 0 {
			field.Hint, field.Placeholder = field.Hint+" "+neverAPassword, neverAPassword
		}
		fields[i] = field
	}
	return answerButtons(fields)
}

// choiceLabels numbers every option if two could look alike once they are cleaned
// or shortened.
func choiceLabels(options []string) []string {
	var labels []string
	unclear := false
	for _, option := range options {
		label := CleanLine(option)
		unclear = unclear || Width(label) > maxLabel || slices.Contains(labels, label)
		labels = append(labels, label)
	}
	if unclear {
		for i, label := range labels {
			labels[i] = numbered(i, label)
		}
	}
	return labels
}

// formParts shows what a form asks before it is opened, and whole, as a platform
// may shorten its labels and options.
func formParts(r api.Request) []Part {
	if len(r.Fields) == 0 || len(r.Answers) > 0 {
		return nil
	}
	var lines []string
	for _, field := range r.Fields {
		line := "• " + CleanLine(field.Label)
		if field.Optional {
			line += " (optional)"
		}
		lines = append(lines, line)
		for i, option := range field.Options {
			lines = append(lines, "    "+numbered(i, CleanLine(option)))
		}
	}
	return []Part{{Label: labelForm, Text: strings.Join(lines, "\n")}}
}

// answersText has a line for each field, in the form's order. A value's further
// lines are indented, so that none can pass for another field.
func answersText(r api.Request) string {
	var answers map[string]any
	decoder := json.NewDecoder(bytes.NewReader(r.Answers))
	decoder.UseNumber()
	_ = decoder.Decode(&answers) // the relay wrote them
	lines := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		value := "(left blank)"
		switch answer := answers[field.Name].(type) {
		case nil:
		case []any:
			chosen := make([]string, len(answer))
			for j, option := range answer {
				chosen[j] = fmt.Sprint(option)
			}
			value = strings.Join(chosen, ", ")
		default:
			value = fmt.Sprint(answer)
		}
		line := CleanProse(strings.Join(strings.Fields(field.Label), " ") + ": " + value)
		lines[i] = strings.ReplaceAll(line, "\n", "\n    ")
	}
	return strings.Join(lines, "\n")
}
