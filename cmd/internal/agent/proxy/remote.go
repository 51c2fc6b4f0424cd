package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
)

const (
	// dialTimeout covers a server's restart.
	dialTimeout = 4 * time.Second
	dialPause   = 200 * time.Millisecond
	// notifyTimeout bounds how long a notification delays the messages behind it.
	notifyTimeout = 10 * time.Second
	// optionalTimeout bounds the steps that a session can do without.
	optionalTimeout = time.Second
)

// A remote is a server that speaks Streamable HTTP.
type remote struct {
	target
	client    *http.Client
	session   session
	p         *proxy
	listening sync.Once
}

func newRemote(t target) *remote {
	// A redirect would take the headers to a server that nobody named.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &remote{target: t, client: &http.Client{CheckRedirect: stay}, session: session{tools: map[string]*mcp.Tool{}}}
}

func (r *remote) open(p *proxy) error {
	r.p = p
	return nil
}

// send returns at once unless later messages must not overtake this one.
func (r *remote) send(ctx context.Context, m message) {
	post := func(limited context.Context) {
		if err := r.post(limited, m); err != nil {
			r.p.fail(ctx, m, err)
		}
	}
	switch {
	case m.Method == mcp.MethodInitialize:
		post(ctx)
	case m.isRequest():
		go post(ctx)
	case m.Method == methodCancelled && r.session.currentID() == "":
		// The call's connection has closed, which is how to cancel outside a session.
		// There an id is not ours alone, and might name another client's call.
	default:
		limited, cancel := context.WithTimeout(ctx, notifyTimeout)
		defer cancel()
		post(limited)
		if m.Method == methodInitialized {
			r.listening.Do(func() { r.listen(ctx) })
		}
	}
}

// post sends a message, and passes on whatever comes back.
func (r *remote) post(ctx context.Context, m message) error {
	response, err := r.do(ctx, http.MethodPost, m, "")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	accepted := response.StatusCode/100 == 2
	if accepted && m.Method == mcp.MethodInitialize {
		r.session.join(response.Header.Get(mcp.HeaderSessionID))
	}
	switch {
	case accepted && !m.isRequest():
		return nil
	case !m.isRequest(), response.StatusCode == http.StatusUnauthorized:
		return r.rejected(response.StatusCode)
	case isStream(response):
		return r.follow(ctx, m, response.Body)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxMessage+1))
	switch {
	case err != nil:
		return r.unreachable(err)
	case len(body) > maxMessage:
		return errTooLong
	}
	// An error counts under any status: it is how a client learns to fall back
	// to an earlier revision.
	reply, _ := parse(body)
	if reply.JSONRPC != nil && reply.Error != nil && keyOf(reply.ID) != keyOf(m.ID) {
		reply = compose(message{ID: m.ID, Error: reply.Error})
	}
	if !reply.answers(m) {
		return r.rejected(response.StatusCode)
	}
	r.pass(m, reply)
	return nil
}

// pass hands the client a message that came in reply to request.
func (r *remote) pass(request, m message) {
	if m.answers(request) {
		r.session.learn(request.Method, m)
	}
	r.p.receive(m)
}

// do makes one HTTP call. It tries again only while no connection can be made,
// so that a tool never runs twice.
func (r *remote) do(ctx context.Context, method string, m message, lastEventID string) (*http.Response, error) {
	header := r.header.Clone()
	header.Set("Accept", "text/event-stream")
	if method == http.MethodPost {
		header.Set("Accept", "application/json, text/event-stream")
		header.Set("Content-Type", "application/json")
	}
	if lastEventID != "" {
		header.Set(mcp.HeaderLastEventID, lastEventID)
	}
	r.session.describe(m, header)
	for deadline := time.Now().Add(dialTimeout); ; {
		request, err := http.NewRequestWithContext(ctx, method, r.url, bytes.NewReader(m.line))
		if err != nil {
			return nil, r.unreachable(err)
		}
		request.Header, request.Host = header, header.Get("Host")
		response, err := r.client.Do(request)
		if err == nil {
			// Only the client can start a session, and over stdio it does so by starting us.
			if method == http.MethodPost && response.StatusCode == http.StatusNotFound && header.Get(mcp.HeaderSessionID) != "" {
				r.p.end(fmt.Errorf("%s has ended the session; reconnect to start a new one", r.name))
			}
			return response, nil
		}
		failed, ok := errors.AsType[*net.OpError](err)
		if !ok || failed.Op != "dial" || time.Now().After(deadline) || within(dialPause, ctx.Done()) {
			return nil, r.unreachable(err)
		}
	}
}

func (r *remote) close() {
	if r.session.currentID() == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), optionalTimeout)
	defer cancel()
	if response, err := r.do(ctx, http.MethodDelete, message{}, ""); err == nil {
		response.Body.Close()
	}
}
