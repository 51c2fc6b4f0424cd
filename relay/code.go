package relay

import (
	"context"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/handoff/handoff/models"
)

var (
	digitCode = regexp.MustCompile(`^[0-9]{4,10}$`)
	upperCode = regexp.MustCompile(`^[A-Z0-9-]{4,16}$`)
	lowerCode = regexp.MustCompile(`^[a-z0-9-]{4,16}$`)
)

// TypedCode returns the code in a chat message: 4 to 10 digits, once it is
// [Undecorated] and spaces, hyphens and a leading G- are dropped. Chat takes no
// codes with letters, as any short word would be one.
func TypedCode(text string) (code string, ok bool) {
	text = Undecorated(width.Fold.String(text))
	code = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(strings.ToUpper(text), "G-"))
	if !digitCode.MatchString(code) {
		return "", false
	}
	return code, true
}

// formCode returns the code in a form's field. Mixed case, a plain word in
// lower case, or letters and an exclamation mark look too much like a password.
func formCode(text string) (code string, ok bool) {
	if code, ok := TypedCode(text); ok {
		return code, true
	}
	if strings.Contains(text, "!") {
		return "", false
	}
	code = Undecorated(text)
	hasDigit := strings.ContainsFunc(code, unicode.IsDigit)
	enough := len(strings.ReplaceAll(code, "-", "")) >= 4
	return code, enough && (upperCode.MatchString(code) || (lowerCode.MatchString(code) && hasDigit))
}

func (t *tx) storeCode(rec *record, text string, by actor) error {
	code, ok := formCode(text)
	if !ok {
		return invalid("That is not a one-time code, so it was not kept. Enter the 4 to 10 digits, or the code's letters in capitals. Never enter a password.")
	}
	if err := t.later().Create(&models.Code{RequestID: rec.ID, Sealed: t.r.box.Seal(code, rec.ID)}).Error; err != nil {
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
	t.afterCommit(t.r.db.Scrub)
	return t.later().Where("request_id = ?", rec.ID).Delete(&models.Code{}).Error
}
