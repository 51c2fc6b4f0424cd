package toolcall

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/policy"
	"github.com/handoff/handoff/relay/text/secrets"
)

const (
	// MaxQuestions is the most questions in one call. Each is a request of its own.
	MaxQuestions = 10
	// maxQuestionTokens is more than the options that ten tasks have room for.
	maxQuestionTokens = 50_000
	// LabelSeparator is how Claude Code joins several choices.
	LabelSeparator = ", "
)

// A question is one entry of Claude Code's AskUserQuestion.
type question struct {
	Text    string `json:"question"`
	Options []struct {
		Label       string `json:"label"`
		Description string `json:"description"`
	} `json:"options"`
	MultiSelect bool `json:"multiSelect"`
}

func (q question) labels() []string {
	labels := make([]string, len(q.Options))
	for i, option := range q.Options {
		labels[i] = option.Label
	}
	return labels
}

// hasControls is false where the options fit no buttons or form. The task then
// lists them, and the person types.
func (q question) hasControls() bool {
	return len(q.Options) >= 2 && len(q.Options) <= api.MaxOptions && (!q.MultiSelect || api.CheckOptions(q.labels()) == nil)
}

func (q question) ask() api.Ask {
	ask := api.Ask{Kind: api.KindQuestion, Question: q.Text}
	controls := q.hasControls()
	if controls {
		ask.Options, ask.AllowOther, ask.MultiSelect = q.labels(), true, q.MultiSelect
	}
	lines := []string{q.Text}
	for i, option := range q.Options {
		line := option.Label
		if option.Description != "" {
			line += ": " + option.Description
		}
		if !controls {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, line))
		} else if option.Description != "" {
			lines = append(lines, "• "+line)
		}
	}
	if q.MultiSelect && !controls {
		lines = append(lines, "Choose any, by number, such as: 1, 2")
	}
	ask.Task = strings.Join(lines, "\n")
	return ask
}

// answer goes by the request as it was stored: v0.1.0 gave no options to a
// question with several choices.
func (q question) answer(reply Reply) string {
	if reply.HadOptions {
		return reply.Text
	}
	return NumbersToLabels(reply.Text, q.labels())
}

func questionsOf(use api.ToolCall) ([]question, error) {
	if policy.CountTokens(use.Input) > maxQuestionTokens {
		return nil, api.Invalid("input has over %d JSON tokens: ask fewer questions, with fewer options", maxQuestionTokens)
	}
	var input struct {
		Questions []question `json:"questions"`
	}
	if json.Unmarshal(use.Input, &input) != nil || len(input.Questions) == 0 || len(input.Questions) > MaxQuestions {
		return nil, api.Invalid("input.questions must list 1 to %d objects, each with a question and its options", MaxQuestions)
	}
	return input.Questions, nil
}

// A Reply is what a person said to one question.
type Reply struct {
	Text       string
	HadOptions bool // its request offered the options, so Text has their labels
}

// NumbersToLabels turns typed numbers into their options' labels. Any other text is
// the person's own answer.
func NumbersToLabels(said string, options []string) string {
	var labels []string
	for _, word := range strings.FieldsFunc(secrets.Undecorated(said), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(options) {
			return said
		}
		labels = append(labels, options[n-1])
	}
	if labels == nil {
		return said
	}
	return strings.Join(labels, LabelSeparator)
}

// WithAnswers returns the input of a call that asks questions with people's replies, and
// with no answers that the agent may have put there itself.
func WithAnswers(original json.RawMessage, replies []Reply) json.RawMessage {
	use := api.ToolCall{Input: original}
	questions, _ := questionsOf(use) // the requests were made from them
	answers := map[string]string{}
	for i, q := range questions {
		answers[q.Text] = q.answer(replies[i])
	}
	// The input has been checked, and strings and raw JSON always encode.
	var input map[string]json.RawMessage
	_ = json.Unmarshal(use.Input, &input)
	input["answers"], _ = json.Marshal(answers)
	updated, _ := json.Marshal(input)
	return updated
}
