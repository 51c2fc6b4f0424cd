package discord

import (
	"context"
	"net"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
)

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
