package relay

import (
	"context"
	"encoding/json"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/toolcall"
)

const (
	largeQuestions = 16 << 10 // bytes
)

// answered returns the verdict that carries people's answers. With no room to build it the call stays
// pending, as an error would lose the answers.
func (c *toolCall) answered(ctx context.Context, asked []*record.Record) api.Verdict {
	original := c.questionInput.Value()
	if len(original) > largeQuestions { // one answer wakes every wait on the call
		release, err := c.Reserve(ctx, int64(len(original)))
		if err != nil {
			return api.Verdict{Decision: api.DecisionPending, Reason: "Answered, but this key has too many large calls in progress."}
		}
		defer release()
	}
	replies := make([]toolcall.Reply, len(asked))
	for i, rec := range asked {
		replies[i] = toolcall.Reply{Text: rec.Answer, HadOptions: len(rec.Options) > 0}
	}
	return api.Verdict{Decision: api.DecisionAllow, Reason: "Answered by " + asked[0].AnsweredBy + ".", UpdatedInput: toolcall.WithAnswers(json.RawMessage(original), replies)}
}
