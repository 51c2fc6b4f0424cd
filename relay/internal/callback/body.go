package callback

import (
	"time"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/seal"
)

// Body is the JSON that a receiver gets.
type Body struct {
	Type      string     `json:"type"`
	Timestamp time.Time  `json:"timestamp"`
	Data      api.Result `json:"data"`
}

// SetBody gives a callback its body, which repeats some of its request's text.
func SetBody(box *seal.Box, callback *models.Callback, rec *record.Record, body string) {
	if callback.Body = body; rec.HasSealed {
		callback.Body, callback.SealedBody = "", box.Seal(body, callback.ID)
	}
}

// BodyOf undoes [SetBody].
func BodyOf(box *seal.Box, callback models.Callback) (string, error) {
	if len(callback.SealedBody) == 0 {
		return callback.Body, nil
	}
	return box.Open(callback.SealedBody, callback.ID)
}
