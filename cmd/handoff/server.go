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

	"github.com/handoff/handoff/bots/link"
	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/relay"
)

const (
	readTimeout  = 30 * time.Second
	writeTimeout = 30 * time.Second
	// Together these stay under the 10 s that a container gets before it is killed.
	callsGrace   = 4 * time.Second
	workersGrace = 4 * time.Second
)

// A server is a relay with its channels and its HTTP side.
type server struct {
	relay    *relay.Relay
	channels map[string]relay.Channel
	bots     map[string]bot
	api      port
	metrics  port // has no listener unless metrics_listen is set
	log      *slog.Logger
}

// A port is an address that has been bound, and what will be served on it.
type port struct {
	listener net.Listener
	http     *http.Server
}

func (p *port) bind(address, setting string) (err error) {
	if p.listener, err = net.Listen("tcp", address); err != nil {
		return fmt.Errorf("%w; stop whatever holds that address, or set %s in the config to another", err, setting)
	}
	return nil
}

func (p *port) serve() error {
	if err := p.http.Serve(impatientListener{p.listener, writeTimeout}); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// openServer binds the ports, records the main one in cfg, and opens the
// database. The ports come first, so that a relay that cannot serve changes
// nothing. The console channel prints to stdout.
func openServer(ctx context.Context, cfg *config.Config, stdout io.Writer, log *slog.Logger) (_ *server, err error) {
	s := &server{log: log}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := s.api.bind(cfg.Listen, "listen"); err != nil {
		return nil, err
	}
	cfg.SetPort(s.api.listener.Addr().(*net.TCPAddr).Port)
	var counts *metrics
	if cfg.MetricsListen != "" {
		if err := s.metrics.bind(cfg.MetricsListen, "metrics_listen"); err != nil {
			return nil, err
		}
		counts = newMetrics()
		cfg.Relay.Hooks = counts.hooks()
	}

	cfg.Relay.Log = log
	if s.relay, err = relay.Open(ctx, cfg.Relay); err != nil {
		return nil, err
	}
	if s.channels, s.bots, err = newChannels(cfg, s.relay.Desk(), s.relay.Outbound(), stdout, log); err != nil {
		return nil, err
	}
	s.api.http = newHTTPServer(s.routes(cfg), readTimeout, log)
	if counts != nil {
		s.metrics.http = newHTTPServer(counts.handler(s), readTimeout, log)
	}
	return s, nil
}

func (s *server) routes(cfg *config.Config) http.Handler {
	states := map[string]mcpserver.Bot{}
	for name, b := range s.bots {
		states[name] = b
	}
	mux := http.NewServeMux()
	mux.Handle(relay.LinkPath, link.New(s.relay.Desk(), cfg.Relay.PublicURL, s.log))
	mux.Handle("/", mcpserver.New(s.relay, mcpserver.Config{
		Version:        version(),
		PublicURL:      cfg.Relay.PublicURL,
		Listen:         cfg.Listen,
		TrustedProxies: cfg.TrustedProxies,
		Bots:           states,
		Log:            s.log,
	}))
	return mux
}

// newHTTPServer bounds how long a client may take to send. Calls can still be
// held for as long as a person needs: net/http lifts the read deadline once the
// body is in, and writes are bounded one by one, by an impatientListener.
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
	parts.Go(s.api.serve)
	if s.metrics.listener != nil {
		s.log.Info("serving metrics", "address", s.metrics.listener.Addr())
		parts.Go(s.metrics.serve)
	}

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
	if s.api.http.Shutdown(ctx) != nil {
		s.api.http.Close()
	}
	if s.metrics.listener != nil {
		s.metrics.http.Close()
	}
}

// close lets go of as much as has been opened.
func (s *server) close() {
	for _, p := range []port{s.api, s.metrics} {
		if p.listener != nil {
			p.listener.Close()
		}
	}
	if s.relay != nil {
		s.relay.Close()
	}
}
