package slack

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"github.com/handoff/handoff/bots/internal/chat"
	"github.com/handoff/handoff/relay"
)

const (
	// refusedWait spaces out tries with a token that Slack has refused. They go
	// on because a scope or a setting can be put right on Slack's side alone.
	refusedWait = time.Minute
	// maxEvents bounds the events that are running or queued. Beyond it they are left unacknowledged.
	maxEvents = 1024
	// maxFrame holds any acknowledgement. slack-go reports that Slack drops one that spans frames.
	maxFrame = 32 << 10
)

// A session is one [Bot.Run], over any number of connections.
type session struct {
	*Bot
	life   context.Context // ends with the session
	socket *socketmode.Client
	dialer *oneCallClient
	clicks *chat.Handler // takes what was typed before a click first

	// These are separate, so that a flood of one sort cannot crowd out another.
	events, messages, hints *chat.Runner

	catchUp  *chat.CatchUp
	pacer    pacer // the catch-up's alone
	progress *progress
}

// Run keeps a Socket Mode connection open, and handles what people do, until
// ctx ends. Failures show in [Bot.State] and are retried.
func (b *Bot) Run(ctx context.Context) {
	s := &session{
		Bot: b, life: ctx, dialer: &oneCallClient{client: b.http}, pacer: pacer{}, progress: newProgress(),
		events:   chat.NewRunner(maxEvents, b.log),
		messages: chat.NewRunner(maxEvents, b.log),
		hints:    chat.NewRunner(maxEvents, b.log),
	}
	s.clicks = b.replies.After(s.upToDate, s.takeEarlier)
	s.catchUp = chat.NewCatchUp(s.readMissed, b.log)
	s.socket = socketmode.New(
		slack.New("", slack.OptionAppLevelToken(b.cfg.AppToken), slack.OptionAPIURL(b.cfg.APIURL), slack.OptionHTTPClient(s.dialer)),
		socketmode.OptionDialer(&websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: chat.CallTimeout, WriteBufferSize: maxFrame}),
	)
	var background sync.WaitGroup
	background.Go(func() { s.catchUp.Run(ctx) })
	background.Go(func() {
		b.desk.Listen(ctx, via, relay.Listener{UpToDate: s.upToDate, TakeEarlier: s.takeEarlier, NoteGap: s.noteRepost})
	})
	s.stayConnected(ctx)
	b.state.Stopped()
	s.events.Close()
	s.messages.Close()
	background.Wait()
	s.hints.Close()
	b.http.CloseIdleConnections()
}

func (s *session) stayConnected(ctx context.Context) {
	backoff := chat.Backoff{Min: time.Second, Max: time.Minute}
	for {
		healthy, why := s.connect(ctx)
		if ctx.Err() != nil {
			return
		}
		s.state.Down(why.Error())
		if healthy {
			backoff.Reset()
		}
		wait := max(backoff.Next(), why.wait)
		if why.permanent {
			wait = refusedWait
		}
		s.log.Debug("waiting to reconnect", "wait", wait)
		if !chat.Sleep(ctx, wait) {
			return
		}
	}
}

// connect serves one connection, and says why it ended or never began. One
// that has brought an event was healthy, however short.
func (s *session) connect(ctx context.Context) (healthy bool, why *failure) {
	if s.self.Load() == nil {
		identity, err := s.api.AuthTestContext(ctx)
		if err != nil {
			return false, explain(err, botTokenSetting)
		}
		s.self.Store(&identity.UserID)
	}

	socketCtx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	ended := make(chan error, 1)
	s.dialer.valid.Store(true)
	go func() { ended <- s.socket.RunContext(socketCtx) }()

	var dialled bool
	var greeted time.Time
	end := func(cause *failure) {
		if why == nil {
			why = cause
			healthy = healthy || !greeted.IsZero() && time.Since(greeted) >= chat.HealthyAfter
			hangUp()
		}
	}
	observe := func(event socketmode.Event) {
		switch event.Type {
		case socketmode.EventTypeConnecting:
			if dialled {
				end(&failure{text: "reconnecting"})
			}
			dialled = true
		case socketmode.EventTypeConnectionError:
			if failed, ok := event.Data.(*slack.ConnectionErrorEvent); ok {
				end(explain(failed.ErrorObj, appTokenSetting))
			}
		case socketmode.EventTypeHello:
			greeted = time.Now()
			s.onHello(event.Request.NumConnections)
		default:
			healthy = s.dispatch(ctx, event) || healthy
		}
	}
	for {
		select {
		case event := <-s.socket.Events:
			observe(event)
		case err := <-ended:
			for len(s.socket.Events) > 0 {
				observe(<-s.socket.Events)
			}
			end(explain(err, appTokenSetting))
			return healthy, why
		case <-ctx.Done():
			// Not waiting for the library, which cannot abandon a handshake.
			return false, nil
		}
	}
}

func (s *session) onHello(connections int) {
	s.catchUp.NoteGap()
	s.state.Up()
	if connections > 1 {
		s.log.Info("the Slack app has other connections; each must be a replica on this database, as Slack shares clicks among them", "connections", connections)
	}
}

// A oneCallClient is an HTTP client that is good for one call. The library redials
// without a pause whenever a connection ends, which soon meets Slack's limit on
// opening connections; here its redial waits to be cancelled instead.
type oneCallClient struct {
	client *http.Client
	valid  atomic.Bool
}

func (c *oneCallClient) Do(r *http.Request) (*http.Response, error) {
	if !c.valid.Swap(false) {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return c.client.Do(r)
}
