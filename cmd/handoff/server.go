package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/bots/discord"
	"github.com/handoff/handoff/bots/email"
	"github.com/handoff/handoff/bots/link"
	"github.com/handoff/handoff/bots/slack"
	"github.com/handoff/handoff/bots/webhook"
	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/relay"
)

const (
	readTimeout = 30 * time.Second
	// Together these stay under the 10 s that a container gets before it is killed.
	callsGrace   = 4 * time.Second
	workersGrace = 4 * time.Second
)

// A bot is a channel with a connection to keep up.
type bot interface {
	relay.Channel
	mcpserver.Bot
	Run(ctx context.Context)
}

// A server is a relay with its channels and its HTTP side.
type server struct {
	relay    *relay.Relay
	channels map[string]relay.Channel
	bots     []bot
	listener net.Listener
	http     *http.Server
	log      *slog.Logger
}

// openServer binds the port, which it records in cfg, and opens the database.
// The port comes first, so that a relay that cannot serve changes nothing.
// The console channel prints to stdout.
func openServer(ctx context.Context, cfg *config.Config, stdout io.Writer, log *slog.Logger) (*server, error) {
	listener, err := net.Listen("tcp", cfg.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w; stop whatever holds that address, or set listen in the config to another", err)
	}
	cfg.SetPort(listener.Addr().(*net.TCPAddr).Port)
	cfg.Relay.Log = log
	r, err := relay.Open(ctx, cfg.Relay)
	if err != nil {
		listener.Close()
		return nil, err
	}

	s := &server{relay: r, listener: listener, log: log}
	s.channels = map[string]relay.Channel{
		config.ViaConsole: console.New(stdout),
		config.ViaWebhook: webhook.New(r.Outbound()),
	}
	if cfg.Email != nil {
		if s.channels[config.ViaEmail], err = email.New(*cfg.Email); err != nil {
			s.close()
			return nil, err
		}
	}
	states := map[string]mcpserver.Bot{}
	addBot := func(name string, b bot) {
		s.channels[name], states[name] = b, b
		s.bots = append(s.bots, b)
	}
	if cfg.Slack != nil {
		addBot(config.ViaSlack, slack.New(*cfg.Slack, r.Desk(), log))
	}
	if cfg.Discord != nil {
		addBot(config.ViaDiscord, discord.New(*cfg.Discord, r.Desk(), log))
	}

	mux := http.NewServeMux()
	mux.Handle(relay.LinkPath, link.New(r.Desk(), cfg.Relay.PublicURL, log))
	mux.Handle("/", mcpserver.New(r, mcpserver.Config{
		Version:        version(),
		PublicURL:      cfg.Relay.PublicURL,
		Listen:         cfg.Listen,
		TrustedProxies: cfg.TrustedProxies,
		Bots:           states,
		Log:            log,
	}))
	s.http = newHTTPServer(mux, readTimeout, log)
	return s, nil
}

// newHTTPServer bounds how long a client may take to send. Calls can still be
// held for as long as a person needs: net/http lifts the read deadline once the
// body is in, and there is no write deadline.
func newHTTPServer(handler http.Handler, read time.Duration, log *slog.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: read / 3,
		ReadTimeout:       read,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
}

// run serves until ctx ends or a part fails. The workers and bots outlive the
// last call, so that what it asked for can still be sent.
func (s *server) run(ctx context.Context) error {
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return s.relay.Run(working, s.channels) })
	for _, b := range s.bots {
		parts.Go(func() error {
			b.Run(working)
			return nil
		})
	}
	parts.Go(func() error {
		if err := s.http.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})

	<-ctx.Done()
	s.log.Info("stopping")
	s.endCalls()
	stopWork()
	stopped := make(chan error, 1)
	go func() { stopped <- parts.Wait() }()
	select {
	case err := <-stopped:
		return err
	case <-time.After(workersGrace):
		s.log.Warn("stopped in the middle of sending; the next start sends it again")
		return nil
	}
}

// endCalls has held calls return their current status, and cuts off any client
// that is too slow to take it.
func (s *server) endCalls() {
	s.relay.Drain()
	ctx, cancel := context.WithTimeout(context.Background(), callsGrace)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		s.http.Close()
	}
}

func (s *server) close() {
	s.listener.Close()
	s.relay.Close()
}
