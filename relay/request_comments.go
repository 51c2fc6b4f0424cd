package relay

import (
	"context"
	"encoding/json"

	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/internal/record"
)

const maxComments = 50

// addComment stores a comment on a locked, pending request and wakes its waiters.
// The prompts do not show comments, so they are not redrawn.
func (t *tx) addComment(rec *record.Record, text string, by api.Actor) error {
	if text == "" {
		return api.Invalid("That has no text, so nothing was passed on.")
	}
	if rec.CommentCount >= maxComments {
		return api.Invalid("This request has its limit of %d comments, so that was not passed on. Use its buttons.", maxComments)
	}
	comments, err := json.Marshal(append(rec.AllComments(), api.Comment{From: by.Name, Text: text, At: t.now.UTC()}))
	if err != nil {
		return err
	}
	rec.Comments, rec.CommentCount, rec.Version = string(comments), rec.CommentCount+1, rec.Version+1
	if err := t.update(rec, "comments", "comment_count", "version"); err != nil {
		return err
	}
	if err := t.audit(requestEvent("request.commented", rec, by)); err != nil {
		return err
	}
	t.AfterCommit(func() { t.r.waiters.Wake(rec.ID, nil) })
	return t.r.db.Announce(t.DB, rec.ID)
}

// markCommentsCarried keeps the comments that rec has from ending another wait. If
// that cannot be stored, the agent is only told of them twice.
func (a *Agent) markCommentsCarried(ctx context.Context, rec *record.Record) {
	if !rec.HasNewComments() || a.mayHaveGone(ctx) {
		return
	}
	_ = a.r.write(ctx, func(t *tx) error {
		locked, err := t.lockState(rec.ID)
		if err != nil {
			return err
		}
		locked.CommentsCarried = max(locked.CommentsCarried, rec.CommentCount)
		return t.update(locked, "comments_carried")
	})
}
