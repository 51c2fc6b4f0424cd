package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay"
)

const (
	freePort = "127.0.0.1:0"
	// demoPatience bounds the waits that do not depend on a person.
	demoPatience = 30 * time.Second
	demoLinger   = time.Second
)

// A demoStage is a throwaway relay with one key, and a receiver for its callbacks.
type demoStage struct {
	url         string
	callbackURL string
	key         relay.Credentials
	links       demoInbox[string]
	callbacks   demoInbox[demoCallback]
	undo        []func() error
}

func startDemoStage(ctx context.Context) (_ *demoStage, err error) {
	d := &demoStage{links: make(demoInbox[string], 1), callbacks: make(demoInbox[demoCallback], 1)}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.stop())
		}
	}()
	quiet := slog.New(slog.DiscardHandler)
	dir, err := os.MkdirTemp("", "handoff-demo-")
	if err != nil {
		return nil, fmt.Errorf("make the demo's folder: %w; set TMPDIR to one that you can write to", err)
	}
	d.undo = append(d.undo, func() error { return os.RemoveAll(dir) })

	listener, err := net.Listen("tcp", freePort)
	if err != nil {
		return nil, err
	}
	receiver := newHTTPServer(http.HandlerFunc(d.receive), readTimeout, quiet)
	go receiver.Serve(listener) //nolint:errcheck // a failure shows as a callback that never comes
	d.undo = append(d.undo, receiver.Close)
	d.callbackURL = "http://" + listener.Addr().String()

	cfg := &config.Config{Listen: freePort, Relay: relay.Config{
		DataDir:       dir,
		Routes:        map[string]relay.Route{config.DefaultRoute: {Targets: []relay.Target{{Via: config.ViaConsole, Link: true}}}},
		OutboundAllow: []string{listener.Addr().String()},
	}}
	s, err := openServer(ctx, cfg, io.Discard, quiet)
	if err != nil {
		return nil, err
	}
	d.url = cfg.Relay.PublicURL
	s.channels[config.ViaConsole] = d // the link is printed in its place in the story
	running, cancel := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() { stopped <- s.run(running) }()
	d.undo = append(d.undo, func() error {
		defer s.close()
		cancel()
		return <-stopped
	})

	d.key, err = s.relay.CreateKey(ctx, "deploy-bot", relay.KeyOptions{})
	return d, err
}

// linger gives the browser, which was redirected as the answer went in, time
// to fetch the outcome.
func (d *demoStage) linger(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(demoLinger):
	}
}

func (d *demoStage) stop() (err error) {
	for _, undo := range slices.Backward(d.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

// Post makes the stage a [relay.Channel].
func (d *demoStage) Post(_ context.Context, m relay.Message) (relay.Ref, error) {
	d.links.offer(m.Link)
	return relay.Ref{}, nil
}

func (d *demoStage) receive(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
	// Editors and port forwarders look into every new port.
	if err != nil || r.Header.Get(webhooks.HeaderWebhookID) == "" {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	d.callbacks.offer(demoCallback{r.Header, body})
}

type demoCallback struct {
	header http.Header
	body   []byte
}

// verify returns the event's type if secret signed it.
func (c demoCallback) verify(secret string) (string, error) {
	verifier, err := webhooks.NewWebhook(secret)
	if err != nil {
		return "", err
	}
	if err := verifier.Verify(c.body, c.header); err != nil {
		return "", err
	}
	var event struct{ Type string }
	err = json.Unmarshal(c.body, &event)
	return event.Type, err
}

// A demoInbox keeps the first of something that may be sent more than once.
type demoInbox[T any] chan T

func (in demoInbox[T]) offer(item T) {
	select {
	case in <- item:
	default:
	}
}

func (in demoInbox[T]) next(ctx context.Context, what string) (item T, err error) {
	select {
	case item = <-in:
	case <-ctx.Done():
		err = ctx.Err()
	case <-time.After(demoPatience):
		err = fmt.Errorf("%s did not come within %v; check that programs here may connect to 127.0.0.1", what, demoPatience)
	}
	return item, err
}
