package api

import (
	"errors"
	"fmt"
	"time"

	"github.com/handoff/handoff/relay/internal/egress"
)

// A Code is the word that starts an error, for a program or a model to act on.
type Code string

// The codes of an [Error].
const (
	InvalidArgument Code = "invalid_argument"
	Unauthorized    Code = "unauthorized"
	Forbidden       Code = "forbidden"
	NotFound        Code = "not_found"
	Conflict        Code = "conflict"
	RateLimited     Code = "rate_limited"
	Internal        Code = "internal"
)

// An Error is a refusal. Its message is safe to show to whoever was refused,
// and says what to do next. Any other error is a fault: log it, and show it as
// [Internal].
type Error struct {
	Code    Code
	Message string
	// RetryAfter is how long a [RateLimited] caller has to wait.
	RetryAfter time.Duration
	// Field is the position, from 1, of the field of a [Submission] that was refused.
	Field int
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// ErrPrivateAddress is in the error of a relay.Relay.Outbound call that the guard
// refused.
var ErrPrivateAddress = egress.ErrPrivate

// ErrHandled is what a relay.Desk returns for a platform event that was dealt with
// before, here or on another replica. The bot does nothing and says nothing.
var ErrHandled = errors.New("event already handled")

// Refuse returns a refusal with that code.
func Refuse(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid returns a refusal of [InvalidArgument].
func Invalid(format string, args ...any) *Error {
	return Refuse(InvalidArgument, format, args...)
}

// CodeOf returns the code of a refusal, and "" for a fault or no error.
func CodeOf(err error) Code {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return ""
}
