package discord

import (
	"context"
	"errors"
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
		if lasted >= supervise.HealthyAfter {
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
