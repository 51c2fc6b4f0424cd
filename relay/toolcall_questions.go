package relay

import (
	"context"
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
	maxQuestions = 10
	// maxQuestionTokens is more than the options that ten tasks have room for.
	maxQuestionTokens = 50_000
	largeQuestions    = 16 << 10 // bytes
	// labelSeparator is how Claude Code joins several choices.
	labelSeparator = ", "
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
	return len(q.Options) >= 2 && len(q.Options) <= api.MaxOptions && (!q.MultiSelect || api.CheckOptionTexts("options", q.labels(), api.MaxOption) == nil)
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
func (q question) answer(asked *record) string {
	if len(asked.Options) > 0 {
		return asked.Answer
	}
	return numbersToLabels(asked.Answer, q.labels())
}

// numbersToLabels turns typed numbers into their options' labels. Any other text is
// the person's own answer.
func numbersToLabels(said string, options []string) string {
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
	return strings.Join(labels, labelSeparator)
}

// answered returns the call's input with the people's answers, and none that
// the agent may have put there itself. With no room to build it the call stays
// pending, as an error would lose the answers.
func (c *toolCall) answered(ctx context.Context, asked []*record) api.Verdict {
	original := c.questionInput.Value()
	if len(original) > largeQuestions { // one answer wakes every wait on the call
		release, err := c.Reserve(ctx, int64(len(original)))
		if err != nil {
			return api.Verdict{Decision: api.DecisionPending, Reason: "Answered, but this key has too many large calls in progress."}
		}
		defer release()
	}
	use := api.ToolCall{Input: json.RawMessage(original)}
	questions, _ := questionsOf(use) // the requests were made from them
	answers := map[string]string{}
	for i, q := range questions {
		answers[q.Text] = q.answer(asked[i])
	}
	// The input has been checked, and strings and raw JSON always encode.
	var input map[string]json.RawMessage
	_ = json.Unmarshal(use.Input, &input)
	input["answers"], _ = json.Marshal(answers)
	updated, _ := json.Marshal(input)
	return api.Verdict{Decision: api.DecisionAllow, Reason: "Answered by " + asked[0].AnsweredBy + ".", UpdatedInput: updated}
}

func questionsOf(use api.ToolCall) ([]question, error) {
	if policy.CountTokens(use.Input) > maxQuestionTokens {
		return nil, api.Invalid("input has over %d JSON tokens: ask fewer questions, with fewer options", maxQuestionTokens)
	}
	var input struct {
		Questions []question `json:"questions"`
	}
	if json.Unmarshal(use.Input, &input) != nil || len(input.Questions) == 0 || len(input.Questions) > maxQuestions {
		return nil, api.Invalid("input.questions must list 1 to %d objects, each with a question and its options", maxQuestions)
	}
	return input.Questions, nil
}
