package relay

import (
	"maps"
	"slices"
	"sync"
)

// waiters are the calls parked in this process.
type waiters struct {
	mu        sync.Mutex
	byRequest map[string][]*waiter
	bySubject map[string]int
	drained   chan struct{}
	drain     func()
}

type waiter struct {
	requestID string
	subject   string
	// changed brings the committed request, or nil if it has to be read.
	changed chan *record
}

func newWaiters() *waiters {
	ws := &waiters{byRequest: map[string][]*waiter{}, bySubject: map[string]int{}, drained: make(chan struct{})}
	ws.drain = sync.OnceFunc(func() { close(ws.drained) })
	return ws
}

// park returns nil if subject has most calls parked already.
func (ws *waiters) park(requestID, subject string, most int) *waiter {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.bySubject[subject] >= most {
		return nil
	}
	w := &waiter{requestID: requestID, subject: subject, changed: make(chan *record, 1)}
	ws.bySubject[subject]++
	ws.byRequest[requestID] = append(ws.byRequest[requestID], w)
	return w
}

func (ws *waiters) leave(w *waiter) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	if ws.bySubject[w.subject]--; ws.bySubject[w.subject] == 0 {
		delete(ws.bySubject, w.subject)
	}
	ws.byRequest[w.requestID] = slices.DeleteFunc(ws.byRequest[w.requestID], func(other *waiter) bool { return other == w })
	if len(ws.byRequest[w.requestID]) == 0 {
		delete(ws.byRequest, w.requestID)
	}
}

func (ws *waiters) wake(requestID string, rec *record) {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	for _, w := range ws.byRequest[requestID] {
		select {
		case <-w.changed: // with two changes untold, which is newer has to be read
			w.changed <- nil
		default:
			w.changed <- rec
		}
	}
}

func (ws *waiters) requestIDs() []string {
	ws.mu.Lock()
	defer ws.mu.Unlock()
	return slices.Collect(maps.Keys(ws.byRequest))
}
