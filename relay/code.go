package relay

import (
	"context"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/secrets"
)

// TypedCode returns the code in a chat message: 4 to 10 digits, once it is
// [Undecorated] and spaces, hyphens and a leading G- are dropped. Chat takes no
// codes with letters, as any short word would be one.
func TypedCode(text string) (code string, ok bool) { return secrets.TypedCode(text) }

// Undecorated returns text as it is matched with a word, a code or an option:
// without invisible characters, the bold, italic and code marks around it or one
// final full stop or exclamation mark, and with its digits in ASCII.
// Strikethrough and quotes stay, as they can mean the opposite of the words.
func Undecorated(text string) string { return secrets.Undecorated(text) }

// Unwrapped returns what is inside the bold, italic and code marks around text.
// A mark counts only as one of a pair.
func Unwrapped(text string) string { return secrets.Unwrapped(text) }

func (t *tx) storeCode(rec *record, text string, by actor) error {
	code, ok := secrets.FormCode(text)
	if !ok {
		return invalid("That is not a one-time code, so it was not kept. Enter the 4 to 10 digits, or the code's letters in capitals. Never enter a password.")
	}
	if err := t.Later().Create(&models.Code{RequestID: rec.ID, Sealed: t.r.box.Seal(code, rec.ID)}).Error; err != nil {
		return err
	}
	return t.transition(rec, StatusCodeReady, by)
}

// takeCode hands a ready code to one caller. Any other gets what the request has
// become.
func (a *Agent) takeCode(ctx context.Context, id string) (result Result, err error) {
	err = a.r.write(ctx, func(t *tx) error {
		rec, err := t.lockState(id)
		if err != nil {
			return err
		}
		if err := rec.loadPrompts(t.DB); err != nil {
			return err
		}
		if result = rec.result(t.now); rec.status() != StatusCodeReady {
			return nil
		}
		var taken models.Code
		if err := t.Raw("DELETE FROM codes WHERE request_id = ? RETURNING *", id).Scan(&taken).Error; err != nil {
			return err
		}
		if taken.Sealed == nil { // restored from a backup, which holds no codes
			err := t.transition(rec, StatusExpired, actor{})
			result = rec.result(t.now)
			return err
		}
		if result.Code, err = t.r.box.Open(taken.Sealed, id); err != nil {
			return err
		}
		result.CodeAgeSeconds = new(int(t.now.Sub(rec.AnsweredAt).Seconds()))
		result.Next = "Enter this code now, as it is shown only once: if the site rejects it, call request_human again with replaces set to this request_id."
		rec.CodeReadAt = t.now
		if err := t.transition(rec, StatusDone, actor{}); err != nil {
			return err
		}
		return ctx.Err() // a caller that has gone leaves the code for the next
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

func (t *tx) wipeCode(rec *record) error {
	t.AfterCommit(t.r.db.Scrub)
	return t.Later().Where("request_id = ?", rec.ID).Delete(&models.Code{}).Error
}
