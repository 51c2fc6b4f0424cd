package chat

import (
	"log/slog"
	"runtime/debug"
	"sync"
)

// A Runner handles events away from the socket's reader, which must never
// block. Events of one key run one at a time in the order given, so "no"
// followed by "yes" is read that way. Different keys do not wait for each other.
type Runner struct {
	log   *slog.Logger
	limit int
	busy  sync.WaitGroup

	mu     sync.Mutex
	queues map[string][]func() // a key is present while a goroutine serves it
	held   int
	closed bool
}

// NewRunner returns a Runner that holds at most limit events, running or queued.
func NewRunner(limit int, log *slog.Logger) *Runner {
	return &Runner{log: log, limit: limit, queues: map[string][]func(){}}
}

// Go queues handle behind the other events of key, and never blocks. It reports
// false, and drops the event, if the Runner is full or closed.
func (r *Runner) Go(key string, handle func()) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || r.held >= r.limit {
		return false
	}
	r.held++
	queue, served := r.queues[key]
	r.queues[key] = append(queue, handle)
	if !served {
		r.busy.Go(func() { r.serve(key) })
	}
	return true
}

// Close refuses further events and waits for those already taken.
func (r *Runner) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.busy.Wait()
}

func (r *Runner) serve(key string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.queues[key]) > 0 {
		handle := r.queues[key][0]
		r.queues[key] = r.queues[key][1:]
		r.mu.Unlock()
		recoverPanic(r.log, handle)
		r.mu.Lock()
		r.held--
	}
	delete(r.queues, key)
}

// recoverPanic keeps one odd payload from ending the process.
func recoverPanic(log *slog.Logger, f func()) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("panic while handling an event", "cause", cause, "stack", string(debug.Stack()))
		}
	}()
	f()
}
