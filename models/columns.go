package models

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"
)

// A Time is milliseconds since 1970, and zero means never. Both databases
// store, compare and subtract integers alike, but differ on timestamps.
type Time int64

// At converts t.
func At(t time.Time) Time { return Time(t.UnixMilli()) }

// Add returns t + d.
func (t Time) Add(d time.Duration) Time { return t + Time(d.Milliseconds()) }

// Sub returns t - u.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t-u) * time.Millisecond }

// UTC converts t. Zero, which means never, becomes the zero [time.Time].
func (t Time) UTC() time.Time {
	if t == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(t)).UTC()
}

// A List is a short list of strings in one column, as JSON.
type List []string

// GormDataType keeps GORM from taking a List for an association.
func (List) GormDataType() string { return "text" }

// Value implements [driver.Valuer].
func (l List) Value() (driver.Value, error) {
	if len(l) == 0 {
		return "", nil
	}
	text, err := json.Marshal([]string(l))
	return string(text), err
}

// Scan implements [sql.Scanner].
func (l *List) Scan(column any) error {
	*l = nil
	var text sql.NullString
	if err := text.Scan(column); err != nil || text.String == "" {
		return err
	}
	return json.Unmarshal([]byte(text.String), (*[]string)(l))
}
