package relay

import (
	"context"
	"errors"

	"github.com/handoff/handoff/models"
)

// Ready returns an error if the database cannot be read or written. If it refuses
// writes, that is an [*Error] with the cause and the fix. Ready makes at most one
// test write every few seconds, however often it is called.
func (r *Relay) Ready(ctx context.Context) error {
	if err := r.db.Read(ctx).Exec("SELECT 1 FROM keyrings").Error; err != nil {
		return err
	}
	err := r.health.Check(ctx)
	if cause, ok := errors.AsType[*models.UnwritableError](err); ok {
		return refuse(Internal, "%s", cause.Reason)
	}
	return err
}
