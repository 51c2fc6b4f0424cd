package relay

import (
	"encoding/hex"
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/sealed"
)

// A record holds its text as it was sent, and the database's plain columns hold that
// text with credentials masked. Package sealed goes from one to the other.

// unseal restores the text of a record that has just been loaded.
func (r *Relay) unseal(db *gorm.DB, rec *record) error {
	if !rec.HasSealed {
		return nil
	}
	names := slices.DeleteFunc(sealed.Names(), func(column string) bool {
		edited := rec.Edits > 0 && (column == "action" || column == "tool_input")
		return rec.stateOnly && isContent(column) && !edited
	})
	return sealed.Restore(db, r.box, &rec.Request, names...)
}

// seal stores the originals of some changed columns if they need it, and returns the
// request as those columns are to be written. Write has_sealed along with them.
func (t *tx) seal(rec *record, columns ...string) (*models.Request, error) {
	masks := sealed.Mask(&rec.Request, columns...)
	return masks.Apply(&rec.Request), masks.Seal(t.Tx, t.r.box, &rec.Request)
}

const keyedPrefix = "keyed "

// keyed returns what is stored in place of a hash of text that holds a credential.
// With the plain hash and the masked text, a short password could be guessed.
func (r *Relay) keyed(hash string) string {
	if hash == "" || strings.HasPrefix(hash, keyedPrefix) {
		return hash
	}
	return keyedPrefix + hex.EncodeToString(r.box.MAC("hash", hash))
}

// isHash reports whether stored is that hash, keyed or not.
func (r *Relay) isHash(stored, hash string) bool { return stored == hash || stored == r.keyed(hash) }

// setBody gives a callback its body, which repeats some of its request's text.
func (r *Relay) setBody(callback *models.Callback, rec *record, body string) {
	if callback.Body = body; rec.HasSealed {
		callback.Body, callback.SealedBody = "", r.box.Seal(body, callback.ID)
	}
}

func (r *Relay) body(callback models.Callback) (string, error) {
	if len(callback.SealedBody) == 0 {
		return callback.Body, nil
	}
	return r.box.Open(callback.SealedBody, callback.ID)
}
