package outbox

import (
	"context"
	"time"
)

// A Job is a row that is due, with the fields that the scheduler orders it by.
type Job struct {
	ID   string
	Lane Lane
	// Key names the agent whose job it is. Keys take turns.
	Key      string
	Priority Priority
	// Order sorts one key's jobs of one priority, lowest first.
	Order int64
	// Failures is how many tries in a row have failed. Rate limits do not count.
	Failures int
	// Wait is what is left of a rate limit that the job's last try met.
	Wait time.Duration
	// Send may be set for a row that was leased as it was inserted. If the job
	// starts soon, and [Outbox.Changed] has not been called, it is used in place
	// of [Config.Send], which saves a write and some reads.
	Send func(ctx context.Context) (Result, error)
}

// A Lane is one sort of call to one destination. As the scope of a rate limit,
// an empty Destination stands for all of them, and an empty Method for all calls.
type Lane struct {
	Channel, Method, Destination string
}

// scopes lists the rate limits that can apply to a lane.
func (l Lane) scopes() [3]Lane {
	return [3]Lane{l, {Channel: l.Channel, Method: l.Method}, {Channel: l.Channel}}
}

// A Priority says which jobs go first when a rate limit makes them compete.
type Priority int

// The priorities, highest first.
const (
	Urgent Priority = iota
	Normal
	Low
	// last is for a job that keeps failing.
	last
	// suspected is for a job that keeps being refused, and may be the cause.
	suspected
)

// failingAfter is the number of failures at which a job loses its priority. One or
// two may be bad luck.
const failingAfter = 3

// A Result is what came of one try at a job.
type Result struct {
	// Sent is set if the destination accepted a call.
	Sent bool
	// RetryAfter is set if the destination refused the call for a rate limit.
	// The lanes within Limited then wait that long, and the job keeps its place.
	RetryAfter time.Duration
	Limited    Lane
	// Store, if set, writes the result to the job's row and ends its lease. It is
	// called again if it fails.
	Store func(ctx context.Context) error
}
