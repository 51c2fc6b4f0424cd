// Package sealed keeps the credentials in a request's text out of the database's
// plain columns. A column holds the masked text, which the operator's search reads.
// The original is encrypted in a table of its own, and put back when the request is
// loaded. A request with no credential costs no row and no query.
package sealed

import (
	"encoding/json"
	"slices"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/seal"
	"github.com/handoff/handoff/relay/internal/store"
	"github.com/handoff/handoff/relay/text/secrets"
)

// A column is one of a request's that holds text from an agent or a person. It has
// either text or list.
type column struct {
	name string
	text func(*models.Request) *string
	list func(*models.Request) *models.List
	mask func(*secrets.Masker, string) string
	// excerpt is set if it quotes another column. Out of its context a credential may not
	// be recognised, so it is stored blank whenever the request holds one.
	excerpt bool
}

func columns() []column {
	asText := (*secrets.Masker).Text
	asJSON := func(m *secrets.Masker, s string) string { return string(m.JSON([]byte(s))) }
	return []column{
		{name: "task", mask: asText, text: func(r *models.Request) *string { return &r.Task }},
		{name: "url", mask: asText, text: func(r *models.Request) *string { return &r.URL }},
		{name: "requested_by", mask: asText, text: func(r *models.Request) *string { return &r.RequestedBy }},
		{name: "context", mask: asJSON, text: func(r *models.Request) *string { return &r.Context }},
		{name: "action", mask: asJSON, text: func(r *models.Request) *string { return &r.Action }},
		{name: "metadata", mask: asJSON, text: func(r *models.Request) *string { return &r.Metadata }},
		{name: "fields", mask: asJSON, text: func(r *models.Request) *string { return &r.Fields }},
		{name: "options", mask: asText, list: func(r *models.Request) *models.List { return &r.Options }},
		{name: "editable", mask: asText, list: func(r *models.Request) *models.List { return &r.Editable }},
		{name: "tool_input", mask: asJSON, text: func(r *models.Request) *string { return &r.ToolInput }},
		{name: "tool_facts", mask: asJSON, text: func(r *models.Request) *string { return &r.ToolFacts }},
		{name: "tool_origin", mask: asJSON, text: func(r *models.Request) *string { return &r.ToolOrigin }},
		{name: "note", mask: asText, text: func(r *models.Request) *string { return &r.Note }},
		{name: "answer", mask: asText, text: func(r *models.Request) *string { return &r.Answer }},
		{name: "answers", mask: asJSON, text: func(r *models.Request) *string { return &r.Answers }},
		{name: "comments", mask: asJSON, text: func(r *models.Request) *string { return &r.Comments }},
		{name: "tool_part", excerpt: true, text: func(r *models.Request) *string { return &r.ToolPart }},
		{name: "originals", excerpt: true, list: func(r *models.Request) *models.List { return &r.Originals }},
	}
}

// Names lists the columns that may be sealed.
func Names() (names []string) {
	for _, c := range columns() {
		names = append(names, c.name)
	}
	return names
}

// get returns the column's text as a list of one, or none if it is empty.
func (c column) get(row *models.Request) []string {
	if c.list != nil {
		return *c.list(row)
	}
	if text := *c.text(row); text != "" {
		return []string{text}
	}
	return nil
}

func (c column) set(row *models.Request, values []string) {
	if c.list != nil {
		*c.list(row) = values
	} else {
		*c.text(row) = values[0]
	}
}

// Masks are the masked forms of some of a request's columns.
type Masks []mask

type mask struct {
	column
	values []string
}

// Mask masks the named columns, and sets row.HasSealed if one holds a credential. It
// returns nil unless that is set. It is the slow step, and needs no transaction.
func Mask(row *models.Request, names ...string) (masks Masks) {
	var masker secrets.Masker // one for all columns, as the operator's lists show several together
	for _, c := range columns() {
		if !slices.Contains(names, c.name) {
			continue
		}
		plain := c.get(row)
		masked := make([]string, len(plain))
		for i := 0; i < len(plain) && !c.excerpt; i++ {
			masked[i] = c.mask(&masker, plain[i])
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
