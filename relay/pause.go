package relay

import (
	"context"
	"errors"

	"github.com/handoff/handoff/models"
)

var (
	errAlreadyPaused = refuse(Conflict, "This agent is already paused.")
	errNotPaused     = refuse(Conflict, "This agent has already been resumed.")
)

func errPaused() error {
	return refuse(Forbidden, "a person has paused this agent: stop, and tell your user, who can resume it from the prompt or with `handoff keys resume`")
}

// PauseKey cancels a key's open requests, ends its grants, and refuses it new
// requests until it is resumed. It can still read.
func (r *Relay) PauseKey(ctx context.Context, name string) error {
	err := r.write(ctx, func(t *tx) error { return t.pause(name, "", actor{}) })
	if err != nil && !errors.Is(err, errAlreadyPaused) {
		return err
	}
	return r.finishStop(ctx, name)
}

// ResumeKey ends a pause.
func (r *Relay) ResumeKey(ctx context.Context, name string) error {
	err := r.write(ctx, func(t *tx) error { return t.resume(name, actor{}) })
	if errors.Is(err, errNotPaused) {
		return nil
	}
	return err
}

func (t *tx) pause(name, fromRequest string, by actor) error {
	return t.changeKey(name, "key.paused", by, func(t *tx, key *models.Key) error {
		if key.PausedAt != 0 {
			return errAlreadyPaused
		}
		key.PausedAt, key.PausedFrom = t.now, fromRequest
		return t.stopKey(key)
	})
}

func (t *tx) resume(name string, by actor) error {
	return t.changeKey(name, "key.resumed", by, func(t *tx, key *models.Key) error {
		if key.PausedAt == 0 {
			return errNotPaused
		}
		key.PausedAt = 0
		return t.removeResumeButton(key)
	})
}

// lockKeyOf locks a request's key. A key must be locked before its requests.
func (t *tx) lockKeyOf(requestID string) error {
	owner := t.Model(&models.Request{}).Select("key_name").Where("id = ?", requestID)
	return t.Locking().Select("name").Where("name IN (?)", owner).Find(&models.Key{}).Error
}

// pauseFrom pauses from a prompt, which then offers Resume.
func (t *tx) pauseFrom(rec *record, by actor) error {
	if err := t.pause(rec.KeyName, rec.ID, by); err != nil {
		return err
	}
	if err := t.refresh(rec); err != nil { // which cancels it
		return err
	}
	rec.PausedBy = by.name
	return t.publish(rec)
}

// resumeFrom ends only the pause that began at this prompt. An old button must
// not undo a later one.
func (t *tx) resumeFrom(rec *record, by actor) error {
	if rec.PausedBy == "" {
		return errNotPaused
	}
	if err := t.resume(rec.KeyName, by); err != nil {
		return err
	}
	return t.refresh(rec)
}

// refresh rereads a locked request that this transaction has changed by its id.
func (t *tx) refresh(rec *record) error {
	changed, err := t.lock(rec.ID)
	if err == nil {
		*rec = *changed
	}
	return err
}

// removeResumeButton takes Resume off the prompt that the key was paused from.
func (t *tx) removeResumeButton(key *models.Key) error {
	rec, err := t.lockState(key.PausedFrom)
	key.PausedFrom = ""
	if codeOf(err) == NotFound { // paused by the operator, or too long ago
		return nil
	}
	if err != nil {
		return err
	}
	rec.PausedBy = ""
	return t.publish(rec)
}
