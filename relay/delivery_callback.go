package relay

import (
	"encoding/json"
	"strings"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/callback"
	"github.com/handoff/handoff/relay/internal/record"
	"github.com/handoff/handoff/relay/internal/store"
)

// queueCallback stores the event for the status that rec has just entered.
func (t *tx) queueCallback(rec *record.Record) error {
	target, err := t.r.box.Open(rec.CallbackURL, rec.ID)
	if err != nil || target == "" {
		return err
	}
	body, err := json.Marshal(callback.Body{Type: "request." + rec.Status, Timestamp: t.now.UTC(), Data: rec.Result(t.now)})
	if err != nil {
		return err
	}
	receiver, _, _ := strings.Cut(target, "?")
	row := models.Callback{
		ID:        "msg_" + t.newRowID(),
		RequestID: rec.ID,
		Job:       t.newJob(t.r.lane(rec.KeyName + " " + receiver)),
	}
	callback.SetBody(t.r.box, &row, rec, string(body))
	job := callback.Job(row, rec.KeyName)
	t.AfterCommit(func() { t.r.callbacks.Add(job) })
	return store.CreateOne(t.Tx, row)
}
