package discord

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/handoff/handoff/bots/internal/supervise"
)

const (
	// gatewayPatience is how long the gateway gets to let the bot in, and to
	// answer a heartbeat.
	gatewayPatience = 8 * time.Second
	// healthyAfter is how long a connection must last for its loss to count as
	// routine.
	healthyAfter = 5 * time.Second
	// closeTime covers the second that the library sleeps while it closes.
	closeTime = 3 * time.Second
	// settleTime lets a heartbeat that fell due during that second fail. It then
	// closes whichever socket the session has, which must not be the next one.
	settleTime = 100 * time.Millisecond
)

var (
	errDropped = errors.New("the connection to Discord dropped")
	errRefused = errors.New("the Discord gateway put off a new session")
	errSilent  = errors.New("the Discord gateway did not answer in time")
)

// A gateway keeps one session with Discord's gateway alive.
type gateway struct {
	api      *api
	state    *supervise.State
	patience time.Duration
	// onEvent gets each dispatch, in order, and must not block.
	onEvent func(*discordgo.Event)

	// session is kept from one connection to the next, because it holds what
	// is needed to resume and be sent the events that were missed.
	session   *discordgo.Session
	resumable atomic.Bool
	resumeAt  resumeHost
	budget    identifyBudget
}

// run connects and reconnects until ctx ends, or until Discord says that only
// the operator can help.
func (g *gateway) run(ctx context.Context) {
	backoff := supervise.Backoff{Min: 500 * time.Millisecond, Max: 30 * time.Second}
	for {
		lasted, err := g.connect(ctx)
		if ctx.Err() != nil {
			return
		}
		if reason := hopeless(err); reason != "" {
			g.state.Down(reason)
			return
		}
		g.state.Down("reconnecting: " + err.Error())
		if lasted >= healthyAfter {
			backoff.Reset()
		}
		if !supervise.Sleep(ctx, max(askedWait(err)+backoff.Next(), g.budget.wait(time.Now()))) {
			return
		}
	}
}

// connect holds one connection, and returns how long it was up and why it ended.
func (g *gateway) connect(ctx context.Context) (time.Duration, error) {
	fresh := !g.resumable.Load()
	if fresh {
		g.session = g.api.session()
		g.resumeAt.forget()
	}
	c := g.watch(ctx)
	defer c.release()

	if err := g.open(ctx, c); err != nil {
		return 0, err
	}
	start := time.Now()
	<-c.ctx.Done()
	lasted, cause := time.Since(start), context.Cause(c.ctx)
	if ctx.Err() != nil {
		return lasted, cause
	}
	g.state.Down("reconnecting: " + cause.Error())
	if _, closed := await(ctx, c.closed); !closed || errors.Is(cause, errSessionEnded) {
		g.resumable.Store(false)
	}
	if fresh && !c.heard.Load() && errors.Is(cause, errSessionEnded) {
		cause = errRefused
	}
	supervise.Sleep(ctx, settleTime)
	return lasted, cause
}

// open runs the library's Open, which has no deadline, and deadlocks for good if
// op 7 or op 11 is among the first frames.
func (g *gateway) open(ctx context.Context, c *connection) error {
	fresh, session := !g.resumable.Load(), g.session
	result := make(chan error, 1)
	go func() { result <- session.Open() }()
	var err error
	select {
	case err = <-result:
	case <-c.ctx.Done():
		var returned bool
		if err, returned = await(ctx, result); !returned {
			g.resumable.Store(false)
			err = errSilent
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
		if closed.Code == closeBadSequence || closed.Code == closeSessionTimedOut {
			g.resumable.Store(false)
		}
		return closeError(closed.Code)
	case errors.Is(context.Cause(c.ctx), errSilent):
		return errSilent
	}
	return withoutAddress(err)
}

// A connection is one try at the gateway. Its context ends, with the cause, when
// its socket does, and the other way round.
type connection struct {
	ctx     context.Context
	closed  chan struct{} // the library has let go of the socket, and can Open again
	release func()

	dialled, opened, heard, reidentified atomic.Bool
}

// watch ties the session's next socket, and its events, to a new connection.
func (g *gateway) watch(ctx context.Context) *connection {
	ctx, end := context.WithCancelCause(ctx)
	c := &connection{ctx: ctx, closed: make(chan struct{}, 1)}
	watchdog := time.AfterFunc(g.patience, func() { end(errSilent) })

	g.session.Dialer = &websocket.Dialer{
		Proxy: g.resumeAt.steer,
		NetDial: func(network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			c.dialled.Store(true)
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			return &socket{Conn: conn, patience: g.patience, end: end, opened: &c.opened}, nil
		},
	}
	removeHandler := g.session.AddHandler(func(_ *discordgo.Session, event any) {
		switch event := event.(type) {
		case *discordgo.Connect:
			// Open got no dispatch, so it got op 9 and answered with an Identify.
			c.reidentified.Store(!c.heard.Load())
			c.opened.Store(true)
		case *discordgo.Disconnect:
			select {
			case c.closed <- struct{}{}:
			default:
			}
		case *discordgo.Event: // The typed events are not to be trusted: they arrive half decoded.
			c.heard.Store(true)
			if isGreeting(event) && ctx.Err() == nil {
				watchdog.Stop()
				g.resumable.Store(true)
				g.resumeAt.greeted(event.RawData)
				g.state.Up()
			}
			g.onEvent(event)
		}
	})
	c.release = func() {
		watchdog.Stop()
		end(nil)
		removeHandler()
	}
	return c
}

// isGreeting reports whether event is the one that makes a connection live.
func isGreeting(event *discordgo.Event) bool {
	return event.Type == "READY" || event.Type == "RESUMED"
}

// await gives the library time to notice that its socket is closed.
func await[T any](ctx context.Context, done <-chan T) (value T, ok bool) {
	select {
	case value = <-done:
		return value, true
	case <-time.After(closeTime):
	case <-ctx.Done():
	}
	return value, false
}
