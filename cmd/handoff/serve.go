package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/handoff/handoff/bots/console"
	"github.com/handoff/handoff/bots/link"
	"github.com/handoff/handoff/bots/webhook"
	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/cmd/internal/server/httpserver"
	"github.com/handoff/handoff/cmd/internal/server/metrics"
	"github.com/handoff/handoff/mcpserver"
	"github.com/handoff/handoff/relay"
)

// Together these stay under the 10 s that a container gets before it is killed.
const (
	callsGrace   = 4 * time.Second
	workersGrace = 4 * time.Second
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Run the relay",
		Long: `Run the relay: the MCP endpoint, the bots, and the sending of prompts and callbacks.

On a new database it prints a first key, once. Logs go to standard error.
On SIGHUP it reloads people, routes, limits and plans from the config.
On SIGTERM or Ctrl-C, waiting calls return as pending and open requests are kept.`,
		Example: `  handoff serve
  handoff serve --config /etc/handoff/config.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cfg, err := loadConfig(cmd)
			if err != nil {
				return err
			}
			err = serve(cmd.Context(), cfg, cmd.OutOrStdout(), slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
			if cmd.Context().Err() != nil {
				return nil // being stopped during start-up is no failure either
			}
			return err
		},
	}
}

func serve(ctx context.Context, cfg *config.Config, stdout io.Writer, log *slog.Logger) error {
	// A signal that comes during start-up waits here, and does not kill the relay.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	s, err := openServer(ctx, cfg, console.New(stdout), log)
	if err != nil {
		return err
	}
	defer s.close()

	log.Info("listening", "address", cfg.Listen, "url", cfg.Relay.PublicURL, "config", cfg.Path, "version", version())
	for _, warning := range cfg.Warnings {
		log.Warn(warning)
	}
	if cfg.Uses(config.ViaConsole) {
		fmt.Fprintln(stdout, "Requests are printed here, each with a link. Whoever can read this output can answer them.")
	}
	if _, ok := cfg.Relay.Routes[config.DefaultRoute]; !ok {
		log.Info("there is no default route; make keys with: handoff keys create NAME --route ROUTE")
	}
	first, made, err := s.relay.FirstKey(ctx)
	if err == nil && made {
		err = printCredentials(stdout, first, cfg.Relay.PublicURL, false)
	}
	if err != nil {
		return fmt.Errorf("cannot make the first key: %w", err)
	}
	go s.reloadOn(ctx, hangUps)
	return s.run(ctx)
}

// A server is a relay with its channels and its HTTP side.
type server struct {
	cfg      *config.Config
	log      *slog.Logger
	relay    *relay.Relay
	channels map[string]relay.Channel
	bots     map[string]bot
	api      *httpserver.Server
	// These two are nil unless metrics_listen is set.
	metrics     *metrics.Metrics
	metricsPort *httpserver.Server
}

// A bot is a channel with a connection to keep up.
type bot interface {
	relay.Channel
	mcpserver.Bot
	Run(ctx context.Context)
}

// openServer binds the ports, records the main one in cfg, and opens the
// database. The ports come first, so that a relay that cannot serve changes nothing.
func openServer(ctx context.Context, cfg *config.Config, toConsole relay.Channel, log *slog.Logger) (_ *server, err error) {
	const taken = "%w; stop whatever holds that address, or set %s in the config to another"
	s := &server{cfg: cfg, log: log}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if s.api, err = httpserver.Listen(cfg.Listen, log); err != nil {
		return nil, fmt.Errorf(taken, err, "listen")
	}
	cfg.SetPort(s.api.Addr().Port)
	if cfg.MetricsListen != "" {
		if s.metricsPort, err = httpserver.Listen(cfg.MetricsListen, log); err != nil {
			return nil, fmt.Errorf(taken, err, "metrics_listen")
		}
		s.metrics = metrics.New(version())
		cfg.Relay.Hooks = s.metrics.Hooks()
	}
	cfg.Relay.Log = log
	if s.relay, err = relay.Open(ctx, cfg.Relay); err != nil {
		return nil, err
	}
	if s.channels, s.bots, err = newChannels(cfg, s.relay.Desk(), s.relay.Outbound(), log); err != nil {
		return nil, err
	}
	s.channels[config.ViaConsole] = toConsole
	return s, nil
}

// newChannels returns every channel that is set up to reach beyond this process,
// and those among them that are bots. Nothing connects yet.
func newChannels(cfg *config.Config, desk *relay.Desk, outbound *http.Client, log *slog.Logger) (map[string]relay.Channel, map[string]bot, error) {
	channels := map[string]relay.Channel{config.ViaWebhook: webhook.New(outbound)}
	bots := map[string]bot{}
	for _, setUp := range cfg.Channels {
		channel, err := setUp.New(desk, log)
		if err != nil {
			return nil, nil, err
		}
		channels[setUp.Via] = channel
		if b, ok := channel.(bot); ok {
			bots[setUp.Via] = b
		}
	}
	return channels, bots, nil
}

func (s *server) routes() http.Handler {
	states := map[string]mcpserver.Bot{}
	for name, b := range s.bots {
		states[name] = b
	}
	mux := http.NewServeMux()
	mux.Handle(relay.LinkPath, link.New(s.relay.Desk(), s.cfg.Relay.PublicURL, httpserver.Trust, s.log))
	mux.Handle("/", mcpserver.New(s.relay, mcpserver.Config{
		Version:        version(),
		PublicURL:      s.cfg.Relay.PublicURL,
		Listen:         s.cfg.Listen,
		TrustedProxies: s.cfg.TrustedProxies,
		Trust:          httpserver.Trust,
		Bots:           states,
		Log:            s.log,
	}))
	return mux
}

// run serves until ctx ends or a part fails. The workers and bots outlive the
// last call, so that what it asked for can still be sent.
func (s *server) run(ctx context.Context) error {
	working, stopWork := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWork()
	_ = s.relay.LoadGroups(ctx, s.channels) // Run retries and logs a failure
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return s.relay.Run(working, s.channels) })
	for _, b := range s.bots {
		parts.Go(func() error {
			b.Run(working)
			return nil
		})
	}
	parts.Go(func() error { return s.api.Serve(s.routes()) })
	if s.metrics != nil {
		for via, channel := range s.channels {
			s.metrics.AddChannel(via, channel)
		}
		s.log.Info("serving metrics", "address", s.metricsPort.Addr())
		parts.Go(func() error { return s.metricsPort.Serve(s.metrics.Handler(s.relay)) })
	}

	<-ctx.Done()
	s.log.Info("stopping")
	s.relay.Drain() // waiting calls return their current status
	s.api.Shutdown(callsGrace)
	if s.metrics != nil {
		s.metricsPort.Close()
	}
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

// close lets go of as much as has been opened.
func (s *server) close() {
	for _, port := range []*httpserver.Server{s.api, s.metricsPort} {
		if port != nil {
			port.Close()
		}
	}
	if s.relay != nil {
		s.relay.Close()
	}
}
