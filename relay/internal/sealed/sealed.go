// Package sealed keeps the credentials in a request's text out of the database's
// plain columns. A column holds the masked text, which the operator's search reads.
// The original is encrypted in a table of its own, and put back when the request is
// loaded. A request with no credential costs no row and no query.
package sealed

import (
	"cmp"
	"encoding/json"
	"slices"
	"sync"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/edit"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/secrets"
)

// Masks are the masked forms of some of a request's columns.
type Masks []mask

type mask struct {
	column
	values []string
}

// MaskerFor returns a masker for new text of a whole request. It has met the credentials
// that the request has sealed, so that it can mask their repeats.
func MaskerFor(row *models.Request) *secrets.Masker {
	m := new(secrets.Masker)
	m.Learn(row.Task, row.URL, row.Context)
	if len(row.Originals) > 0 {
		m.JSON(edit.Undo([]byte(cmp.Or(row.ToolInput, row.Action)), row.Editable, row.Originals))
	}
	if !row.HasSealed {
		return m
	}
	for _, c := range columns() {
		if c.excerpt {
			continue
		}
		for _, text := range c.get(row) {
			c.mask(m, row, text)
		}
	}
	return m
}

// Mask masks the named columns, and sets row.HasSealed if one holds a credential. It
// returns nil unless that is set. It is the slow step, and needs no transaction.
func Mask(row *models.Request, names ...string) (masks Masks) {
	// One serves all columns, as the operator's lists show several together. Most updates need none.
	masker := sync.OnceValue(func() *secrets.Masker { return MaskerFor(row) })
	for _, c := range columns() {
		if !slices.Contains(names, c.name) {
			continue
		}
		plain := c.get(row)
		masked := make([]string, len(plain))
		for i := 0; i < len(plain) && !c.excerpt; i++ {
			masked[i] = c.mask(masker(), row, plain[i])
			row.HasSealed = row.HasSealed || masked[i] != plain[i]
		}
		if len(plain) > 0 {
			masks = append(masks, mask{c, masked})
		}
	}
	if !row.HasSealed {
		return nil
	}
	return masks
}

// Apply returns row as it is to be stored.
func (m Masks) Apply(row *models.Request) *models.Request {
	if len(m) == 0 {
		return row
	}
	stored := *row
	for _, masked := range m {
		masked.set(&stored, masked.values)
	}
	return &stored
}

// Seal stores the originals, which row has. The request's row must exist.
func (m Masks) Seal(t *store.Tx, box *seal.Box, row *models.Request) error {
	for _, c := range m {
		original, err := json.Marshal(c.get(row))
		if err != nil {
			return err
		}
		err = t.ExecLater("INSERT INTO sealed_texts (request_id, name, sealed) VALUES (?, ?, ?) ON CONFLICT (request_id, name) DO UPDATE SET sealed = excluded.sealed",
			row.ID, c.name, box.Seal(string(original), row.ID+" "+c.name))
		if err != nil {
			return err
		}
	}
	return nil
}

// Restore puts the originals of the named columns back into a row that was loaded.
func Restore(db *gorm.DB, box *seal.Box, row *models.Request, names ...string) error {
	if !row.HasSealed {
		return nil
	}
	var texts []models.SealedText
	if err := db.Where("request_id = ? AND name IN ?", row.ID, names).Find(&texts).Error; err != nil {
		return err
	}
	for _, c := range columns() {
		i := slices.IndexFunc(texts, func(text models.SealedText) bool { return text.Name == c.name })
		if i < 0 || c.list != nil && len(c.get(row)) == 0 { // an edit that is undone empties originals
			continue
		}
		original, err := box.Open(texts[i].Sealed, row.ID+" "+c.name)
		if err != nil {
			return err
		}
		var values []string
		if err := json.Unmarshal([]byte(original), &values); err != nil {
			return err
		}
		c.set(row, values)
	}
	return nil
}
