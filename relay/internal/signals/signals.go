// Package signals passes news from the replica that heard it to the others, through
// the database: that a call was cancelled, or that somebody has left a group.
package signals

import (
	"time"

	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
	"github.com/handoff/handoff/relay/internal/store"
)

// lifetime is longer than any call waits, and than a group's list is trusted.
const lifetime = time.Hour

// Raise stores a signal, or gives one that exists a later time.
func Raise(t *store.Tx, now models.Time, topic, name string) error {
	return t.ExecLater("INSERT INTO signals (topic, name, at) VALUES (?, ?, ?) ON CONFLICT (topic, name) DO UPDATE SET at = excluded.at", topic, name, now)
}

// RaisedSince reports whether a signal was raised at that time or later.
func RaisedSince(db *gorm.DB, since models.Time, topic, name string) (bool, error) {
	return store.Find(db.Where("topic = ? AND name = ? AND at >= ?", topic, name, since), &models.Signal{})
}

// List returns the signals of a topic.
func List(db *gorm.DB, topic string) (list []models.Signal, err error) {
	err = db.Where("topic = ?", topic).Find(&list).Error
	return list, err
}

// Purge deletes the signals that are too old to matter.
func Purge(t *store.Tx, now models.Time) error {
	return t.Where("at < ?", now.Add(-lifetime)).Delete(&models.Signal{}).Error
}
