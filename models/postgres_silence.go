package models

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// A failover can leave connections open with nobody at the far end. Nothing but
// a deadline finds that out.
const (
	readTimeout = 10 * time.Second
	// database/sql tries two pooled connections and then a new one, so a click is
	// still stored within the 3 s that chat platforms allow.
	pingTimeout = 500 * time.Millisecond
	pingAfter   = time.Second
)

// failsPing tests a connection that has been resting. pgx's own ping has no
// deadline; it follows only a failure here, and then finds the connection closed.
func failsPing(ctx context.Context, rested stdlib.ShouldPingParams) bool {
	if rested.IdleDuration <= pingAfter {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	return rested.Conn.Ping(ctx) != nil
}

// A readLimiter gives each query of Read a deadline. It is a tracer because
// only that is told when the rows are closed.
type readLimiter struct{}

type (
	isRead  struct{}
	endRead struct{}
)

func (readLimiter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	if ctx.Value(isRead{}) == nil {
		return ctx // a write has its own deadline, and a migration may take any time
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	return context.WithValue(ctx, endRead{}, cancel)
}

func (readLimiter) TraceQueryEnd(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryEndData) {
	if cancel, ok := ctx.Value(endRead{}).(context.CancelFunc); ok {
		cancel()
	}
}
