package relay

import (
	"context"
)

// Backup writes a consistent copy of an SQLite database to a new file, while the
// relay runs. The copy holds no codes, and opens only with the master key.
func (r *Relay) Backup(ctx context.Context, path string) error { return r.db.Backup(ctx, path) }
