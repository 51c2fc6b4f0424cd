package record

import (
	"gorm.io/gorm"

	"github.com/handoff/handoff/models"
)

// LiveGrants selects the grants that have not ended, and whose key has not been stopped
// since. Add a condition on key_name, with which their index starts.
func LiveGrants(db *gorm.DB, now models.Time) *gorm.DB {
	return db.Model(&models.Grant{}).
		Where("ends_at > ? AND EXISTS (SELECT 1 FROM requests WHERE requests.id = grants.request_id AND "+models.NotStopped+")", now)
}
