package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/handoff/handoff/relay"
)

func onTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// inert spells out whatever could steer a terminal, or start a line that a CI
// runner takes for a command.
func inert(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// A countdown is a line on a terminal that shows that a wait is alive. It stays
// out of logs and pipes.
type countdown struct {
	to      io.Writer
	stopped chan struct{}
	drawing sync.WaitGroup
}

func (c *countdown) start(request relay.Result) {
	if !onTerminal(c.to) {
		return
	}
	c.stopped = make(chan struct{})
	c.drawing.Go(func() {
		const eraseLine = "\r\x1b[K"
		defer fmt.Fprint(c.to, eraseLine)
		for tick := time.Tick(time.Second); ; {
			fmt.Fprintf(c.to, "%sWaiting for an answer, %v left. Ctrl-C cancels.", eraseLine, max(0, time.Until(request.ExpiresAt).Round(time.Second)))
			select {
			case <-tick:
			case <-c.stopped:
				return
			}
		}
	})
}

func (c *countdown) stop() {
	if c.stopped != nil {
		close(c.stopped)
		c.drawing.Wait()
	}
}
