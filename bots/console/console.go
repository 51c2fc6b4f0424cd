// Package console is the channel that needs no set-up: it prints each request
// with a one-tap link. Whoever can read that output can answer.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/handoff/handoff/bots/card"
	"github.com/handoff/handoff/relay/api"
)

type channel struct {
	mu sync.Mutex
	w  io.Writer
}

// New returns a channel that prints one line to w for each request.
func New(w io.Writer) api.Channel { return &channel{w: w} }

// Post prints the request's id, its link and a summary. The agent's words come
// last and their URLs are broken up, so the line has one link: the real one.
func (c *channel) Post(_ context.Context, m api.Message) (api.Ref, error) {
	summary := card.BreakURLs(card.New(m).Summary())
	return c.print(fmt.Sprintf("%s  %s  %s\n", m.Request.ID, m.Link, summary))
}

// Notify prints a notice whole, on one line with no link.
func (c *channel) Notify(_ context.Context, _ api.Ref, m api.Message) (api.Ref, error) {
	notice := card.Notice(m)
	text := strings.NewReplacer("\n", " ⏎ ", "\t", " ").Replace(notice.Parts[0].Text)
	return c.print(fmt.Sprintf("%s  %s: “%s”\n", cmp.Or(m.Request.ID, "notice"), notice.Title, card.BreakURLs(text)))
}

func (c *channel) print(text string) (api.Ref, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, err := io.WriteString(c.w, text); err != nil {
		err = fmt.Errorf("print to the console: %w", err)
		if errors.Is(err, os.ErrClosed) || errors.Is(err, io.ErrClosedPipe) || errors.Is(err, syscall.EPIPE) {
			err = api.Permanent(err) // a reader that has gone never comes back
		}
		return api.Ref{}, err
	}
	return api.Ref{}, nil
}
