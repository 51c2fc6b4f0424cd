package client

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"
)

const (
	// hold is how long the relay is asked to hold a call. It is under the half
	// minute at which some proxies cut a silent connection.
	hold = 25 * time.Second
	// slack is how much longer than that a reply may take, before its connection
	// is taken for dead.
	slack = 15 * time.Second
	// moment is how long past the ttl the relay has to say itself how it ended.
	moment = 1500 * time.Millisecond
	// lastWords bounds each step of tidying up after a wait.
	lastWords = 2 * time.Second
	// pace is about the least time between the starts of two tries.
	pace = 400 * time.Millisecond
)

var (
	// ErrInterrupted is in the error of a wait whose context ended.
	ErrInterrupted = errors.New("interrupted before anybody answered")
	// ErrExpired is in the error of a wait that the relay let run past its ttl.
	ErrExpired = errors.New("the request expired before anybody answered")
)

// A wait is the calls that one request takes.
type wait struct {
	*Client
	start, expiry time.Time
	// answered is whether the relay has answered any of them, and reached whether
	// it may have got one.
	answered, reached bool
}

func (c *Client) begin(ttl time.Duration) *wait {
	now := time.Now()
	return &wait{Client: c, start: now, expiry: now.Add(ttl)}
}

// A round makes one call that the relay may hold, and says whether it was the last.
type round func(ctx context.Context, hold time.Duration) (done bool, err error)

// run repeats a round until it is done, is refused or runs out of time.
func (w *wait) run(ctx context.Context, next round) error {
	var down error
	for ctx.Err() == nil {
		first, earliest := !w.answered, time.Now().Add(pace/2+rand.N(pace))
		done, err := w.try(ctx, next)
		_, passing := errors.AsType[outage](err)
		if dial, ok := errors.AsType[*net.OpError](err); !ok || dial.Op != "dial" {
			w.reached = true
		}
		switch {
		case ctx.Err() != nil:
			return ErrInterrupted
		case err == nil && done, err != nil && !passing:
			return err
		case err == nil:
			w.answered, down = true, nil
			if first {
				continue // that call was not held
			}
		case !errors.Is(err, context.DeadlineExceeded):
			down = err
		case down == nil:
			down = errors.New("it does not reply")
		}
		pause(ctx, earliest)
		switch overdue := time.Since(w.expiry) >= moment; {
		case !w.answered && (overdue || time.Since(w.start) >= w.startPatience):
			return fmt.Errorf("cannot reach the relay at %s (%w); check that it is running, and HANDOFF_URL", w.URL, down)
		case overdue && down != nil:
			return fmt.Errorf("lost the relay at %s (%w), and the time to answer ran out", w.URL, down)
		case overdue:
			return ErrExpired
		}
	}
	return ErrInterrupted
}

// try bounds one round. The first is not held, so that the caller soon learns
// that a person was asked. Nor does an interruption cut it short: the request
// that it makes could then be stored after the call that withdraws it.
func (w *wait) try(ctx context.Context, next round) (done bool, err error) {
	left := time.Until(w.expiry) + moment
	if w.answered {
		ctx, cancel := context.WithTimeout(ctx, min(left, hold+slack))
		defer cancel()
		return next(ctx, hold)
	}
	lingering, cancel := context.WithTimeout(context.WithoutCancel(ctx), min(left, slack))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastWords, cancel) })()
	return next(lingering, 0)
}

// tidy has a request withdrawn, although the wait's context may have ended. If
// that fails, the prompt still expires.
func (w *wait) tidy(ctx context.Context, withdraw func(context.Context) error) {
	if !w.reached {
		return
	}
	limit := lastWords
	if time.Now().After(w.expiry) {
		limit /= 2 // the caller is late, and the relay expires it anyway
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
	defer cancel()
	for ctx.Err() == nil {
		if _, passing := errors.AsType[outage](withdraw(ctx)); !passing {
			return
		}
		pause(ctx, time.Now().Add(pace))
	}
}

func pause(ctx context.Context, until time.Time) {
	select {
	case <-time.After(time.Until(until)):
	case <-ctx.Done():
	}
}
