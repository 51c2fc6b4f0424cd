package proxy

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/handoff/handoff/relay/api"
)

// begin records a request, and hands it to the judge or the server.
func (p *proxy) begin(ctx context.Context, m message) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := keyOf(m.ID)
	switch {
	case p.calls[id] != nil:
		return fmt.Errorf("the id %.40s belongs to a call in flight; give each request its own", m.ID)
	case len(p.calls) >= maxCalls:
		return errBusy
	}
	ctx, cancel := context.WithCancel(ctx)
	c := &call{parcel: parcel{m, ctx}, waiting: p.judge != nil && m.Method == mcp.MethodToolsCall}
	p.unfinished.Add(1)
	c.finish = sync.OnceFunc(func() {
		cancel()
		p.unfinished.Done()
	})
	if c.waiting {
		p.judging.Go(func() { p.forwardIfAllowed(c) })
	} else if err := p.enqueue(c.parcel); err != nil {
		c.finish()
		return err
	}
	p.calls[id] = c
	return nil
}

// release forwards a waiting call, unless it has been cancelled. The lock puts a
// cancellation either before this, or behind the call in the outbox.
func (p *proxy) release(c *call, verdict api.Verdict) (err error) {
	approved, note := c.parcel, editNote{}
	if verdict.Edited {
		if approved.message, err = edited(c.message, verdict); err != nil {
			return err
		}
		note = editNote{tool: objectOf(c.Params).text("name"), text: "handoff gate: " + verdict.Reason}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls[keyOf(c.ID)] != c {
		return nil
	}
	c.waiting, c.note = false, note
	return p.enqueue(approved)
}

// answer ends a call with its response, unless it has ended already.
func (p *proxy) answer(c *call, response message) {
	p.mu.Lock()
	id := keyOf(c.ID)
	open := p.calls[id] == c
	if open {
		delete(p.calls, id)
	}
	p.mu.Unlock()
	if open {
		p.write(response)
		c.finish()
	}
}

// cancel ends the call that a notifications/cancelled names, which then gets no
// response. It reports whether the call was waiting for a decision, and so unknown to the server.
func (p *proxy) cancel(m message) (waiting bool) {
	var params struct {
		RequestID json.RawMessage `json:"requestId"`
	}
	_ = json.Unmarshal(m.Params, &params) // then it names no call
	p.mu.Lock()
	defer p.mu.Unlock()
	id := keyOf(params.RequestID)
	c := p.calls[id]
	if c == nil {
		return false
	}
	delete(p.calls, id)
	c.finish()
	return c.waiting
}

// abandon ends the chosen calls with an error. All have ended before the first
// write, which may block.
func (p *proxy) abandon(cause error, chosen func(*call) bool) {
	var responses []message
	p.mu.Lock()
	for id, c := range p.calls {
		if chosen(c) {
			delete(p.calls, id)
			c.finish()
			responses = append(responses, p.notes.onResponse(c, failure(c.ID, mcp.INTERNAL_ERROR, cause))) // the tool may have run
		}
	}
	p.mu.Unlock()
	for _, response := range responses {
		p.write(response)
	}
}
