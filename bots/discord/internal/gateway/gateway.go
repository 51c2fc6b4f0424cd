// Package gateway keeps one session with Discord's gateway alive.
//
// discordgo speaks the protocol, but its own reconnection has no deadlines,
// ignores fatal close codes and the resume host, and starts new sessions without
// limit. So that is turned off, and this package controls the library through
// its dialer and the socket under it.
package gateway

import (
	"context"
	"crypto/tls"
	"errors"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay/background"
)

const (
	// answerTimeout is how long Discord gets to accept a login, and to answer a
	// heartbeat.
	answerTimeout = 8 * time.Second
	// closeTimeout covers the second that the library sleeps while it closes.
	closeTimeout = 3 * time.Second
	// reopenDelay lets a heartbeat that fell due during that second fail before the
	// next socket opens, as its failure closes the session's current socket.
	reopenDelay = 100 * time.Millisecond
)

var (
	errDropped         = errors.New("the connection to Discord dropped")
	errIdentifyRefused = errors.New("the Discord gateway put off a new session")
	errTimeout         = errors.New("the Discord gateway did not answer in time")
)

// Config connects a [Gateway] to its bot.
type Config struct {
	// NewSession returns a session that has the bot's token and REST client.
	NewSession func() *discordgo.Session
	// Describe explains an error from dialling, or from the REST call that asks
	// for the gateway's URL.
	Describe func(error) *OpenError
	// State is told whenever the connection comes up or goes down.
	State *chat.State
	// OnEvent gets each dispatch, in order, and must not block.
	OnEvent func(*discordgo.Event)
}

// A Gateway does nothing until [Gateway.Run] is called.
type Gateway struct {
	cfg Config

	// Tests replace these three.
	timeout time.Duration
	sleep   func(context.Context, time.Duration) bool // waits between tries
	tls     *tls.Config

	// session is kept from one connection to the next, because it holds what
	// is needed to resume and be sent the events that were missed.
	session    *discordgo.Session
	resumable  atomic.Bool
	resumes    int // tries that reached the gateway since the last login
	resumeHost resumeHost
	budget     identifyBudget
}

// New returns a Gateway.
func New(cfg Config) *Gateway {
	return &Gateway{cfg: cfg, timeout: answerTimeout, sleep: background.Sleep}
}

// Run connects and reconnects until ctx ends, or until Discord refuses the bot
// for a reason that only the operator can fix. Call it once.
func (g *Gateway) Run(ctx context.Context) {
	backoff := chat.Backoff{Min: 500 * time.Millisecond, Max: 30 * time.Second}
	for {
		lasted, err := g.connect(ctx)
		if ctx.Err() != nil {
			return
		}
		if reason := fatalReason(err); reason != "" {
			g.cfg.State.Down(reason)
			return
		}
		g.cfg.State.Down("reconnecting: " + err.Error())
		if lasted >= chat.HealthyAfter {
			backoff.Reset()
		}
		if !g.sleep(ctx, max(requiredWait(err)+backoff.Next(), g.budget.wait(time.Now()))) {
			return
		}
	}
}

// newSession returns a session that leaves reconnecting to [Gateway.Run].
func (g *Gateway) newSession() *discordgo.Session {
	s := g.cfg.NewSession()
	s.ShouldReconnectOnError = false
	s.StateEnabled = false
	s.SyncEvents = true
	s.Compress = false
	s.Identify.Intents = discordgo.IntentDirectMessages
	return s
}

// connect runs one connection, and returns how long it was up and why it ended.
func (g *Gateway) connect(ctx context.Context) (time.Duration, error) {
	if g.resumes >= maxResumes {
		g.resumable.Store(false)
	}
	fresh := !g.resumable.Load()
	if fresh {
		g.session = g.newSession()
		g.resumeHost.forget()
	}
	c := g.newConnection(ctx)
	defer func() {
		c.release()
		switch {
		case fresh || c.loggedIn.Load():
			g.resumes = 0
		case c.dialled.Load():
			g.resumes++
		}
	}()

	if err := g.open(ctx, c); err != nil {
		return 0, err
	}
	start := time.Now()
	<-c.ctx.Done()
	lasted, cause := time.Since(start), context.Cause(c.ctx)
	if ctx.Err() != nil {
		return lasted, cause
	}
	g.cfg.State.Down("reconnecting: " + cause.Error())
	if _, closed := receive(ctx, c.closed); !closed || errors.Is(cause, errSessionEnded) {
		g.resumable.Store(false)
	}
	if fresh && !c.gotEvent.Load() && errors.Is(cause, errSessionEnded) {
		cause = errIdentifyRefused
	}
	background.Sleep(ctx, reopenDelay)
	return lasted, cause
}

// open runs the library's Open, which has no deadline, and deadlocks if Reconnect
// (op 7) or Heartbeat ACK (op 11) is among the first frames.
func (g *Gateway) open(ctx context.Context, c *connection) error {
	fresh, session := !g.resumable.Load(), g.session
	result := make(chan error, 1)
	go func() { result <- session.Open() }()
	var err error
	select {
	case err = <-result:
	case <-c.ctx.Done():
		var returned bool
		if err, returned = receive(ctx, result); !returned {
			g.resumable.Store(false)
			err = errTimeout
		}
	}

	if fresh && c.dialled.Load() && !errors.Is(err, websocket.ErrBadHandshake) {
		g.budget.spend(time.Now())
	}
	if c.reidentified.Load() {
		g.budget.spend(time.Now())
	}
	switch closed, ok := errors.AsType[*websocket.CloseError](err); {
	case err == nil:
		return nil
	case ok && closed.Code != websocket.CloseAbnormalClosure:
		if closed.Code == closeNoSession || closed.Code == closeBadSequence || closed.Code == closeSessionTimedOut {
			g.resumable.Store(false)
		}
		return closeError(closed.Code)
	case errors.Is(context.Cause(c.ctx), errTimeout):
		return errTimeout
	}
	return g.cfg.Describe(err)
}

// receive waits up to closeTimeout for the library to notice that its socket is
// closed.
func receive[T any](ctx context.Context, done <-chan T) (value T, ok bool) {
	select {
	case value = <-done:
		return value, true
	case <-time.After(closeTimeout):
	case <-ctx.Done():
	}
	return value, false
}
