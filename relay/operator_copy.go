package relay

import (
	"context"

	"github.com/handoff/handoff/models"
)

// CopyToPostgres moves the SQLite database in dataDir to the empty Postgres
// database at url, which then opens with the same master key, and describes each
// step to progress. It fails while a relay is open on dataDir, and afterwards [Open]
// refuses dataDir. If it is stopped, calling it again finishes or starts over.
func CopyToPostgres(ctx context.Context, dataDir, url string, progress func(step string)) error {
	return models.CopyToPostgres(ctx, dataDir, url, progress)
}
