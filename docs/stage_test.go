package docs_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"runtime/debug"
	"sync"

	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
)

// A stage is a running relay with one key, and one person who approves everything.
type stage struct {
	*relay.Relay
	key   relay.Credentials
	close func()
}

func newStage() *stage {
	ctx, stop := context.WithCancel(context.Background())
	dir := must(os.MkdirTemp("", "handoff-docs-"))
	s := &stage{Relay: must(relay.Open(ctx, relay.Config{
		DataDir:       dir,
		People:        map[string]api.Person{"ana": {"chat": "ana"}},
		Routes:        map[string]api.Route{"default": {People: []string{"ana"}, Targets: []api.Target{{Via: "chat", Address: "room"}}}},
		OutboundAllow: []string{"127.0.0.1"},
		Log:           slog.New(slog.DiscardHandler),
	}))}
	s.key = must(s.Operator().CreateKey(ctx, "deploy-bot", relay.KeyOptions{}))
	var running sync.WaitGroup
	running.Go(func() { _ = s.Run(ctx, map[string]api.Channel{"chat": s}) })
	s.close = func() {
		stop()
		running.Wait()
		_ = s.Close()
		_ = os.RemoveAll(dir)
	}
	return s
}

func (s *stage) Post(ctx context.Context, m api.Message) (api.Ref, error) {
	click := api.Event{User: api.User{Via: "chat", ID: "ana"}, DeliveryID: m.DeliveryID}
	_, err := s.Desk().Act(ctx, click, api.Input{Action: api.ActionApprove})
	return api.Ref{}, err
}

func (s *stage) approve(ask api.Ask) api.Result {
	ctx := context.Background()
	ask.Kind, ask.Task, ask.WaitSeconds = api.KindApproval, "Deploy the api", 45
	return must(must(s.Agent(ctx, s.key.Key, "127.0.0.1")).Ask(ctx, ask))
}

// printFailure, when deferred, prints the error of a failed must. The example then
// fails on its output, and the other tests still run.
func printFailure() {
	if cause := recover(); cause != nil {
		fmt.Printf("%v\n%s", cause, debug.Stack())
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
