package doctor

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/handoff/handoff/cmd/internal/config"
	"github.com/handoff/handoff/relay/api"
)

// sendsAtOnce keeps a large team's test under the platforms' rate limits.
const sendsAtOnce = 4

// A place is a target, and the first route that has it.
type place struct {
	api.Target
	route string
}

// places lists the distinct targets of all the routes.
func places(cfg *config.Config) (all []place) {
	for _, route := range slices.Sorted(maps.Keys(cfg.Relay.Routes)) {
		for _, target := range fixedTargets(cfg.Relay.Routes[route]) {
			if !slices.ContainsFunc(all, func(p place) bool { return p.Target == target }) {
				all = append(all, place{target, route})
			}
		}
	}
	return all
}

// String never gives a webhook's address, which is a secret.
func (p place) String() string {
	switch {
	case p.Person != "":
		return p.Person + " by " + p.Via
	case p.Link:
		return fmt.Sprintf("the %s of the route %q", p.Via, p.route)
	}
	return fmt.Sprintf("the %s channel %s", p.Via, p.Address)
}

// fix is for a failure whose own message offers none.
func (p place) fix(cfg *config.Config) string {
	switch {
	case p.Via == config.ViaWebhook:
		return "check routes." + p.route + ".webhook"
	case p.Person == "":
		return "check routes." + p.route + ".slack_channel, and invite the bot to that channel"
	}
	channel, _ := cfg.Channel(p.Via) // a route uses only channels that are set up
	return channel.SendFix(p.Person)
}

// TestMessages is the check that writes to every place that a route reaches. It
// posts straight through the channels, so it needs no database and leaves no
// request behind.
func TestMessages(cfg *config.Config, channels map[string]api.Channel) Check {
	return Check{"Test messages", func(ctx context.Context) []api.Finding { return sendTests(ctx, cfg, channels) }}
}

func sendTests(ctx context.Context, cfg *config.Config, channels map[string]api.Channel) []api.Finding {
	all := places(cfg)
	findings := make([]api.Finding, len(all))
	// Each channel has its own queue, so that one which hangs delays no other.
	turns := map[string]chan struct{}{}
	for _, p := range all {
		turns[p.Via] = make(chan struct{}, sendsAtOnce)
	}
	var sends sync.WaitGroup
	for i, p := range all {
		sends.Go(func() {
			turns[p.Via] <- struct{}{}
			defer func() { <-turns[p.Via] }()
			findings[i] = sendTest(ctx, cfg, channels[p.Via], p)
		})
	}
	sends.Wait()
	return findings
}

func sendTest(ctx context.Context, cfg *config.Config, channel api.Channel, to place) api.Finding {
	if to.Via == config.ViaConsole {
		return fine("the console needs no test: it is the output of `handoff serve`")
	}
	now := time.Now()
	_, err := channel.Post(ctx, api.Message{
		DeliveryID: "test" + rand.Text()[:16],
		Address:    to.Address,
		Shared:     to.Person == "",
		// A settled request has no buttons, and says that it needs no answer.
		Request: api.Request{
			ID: "test", Agent: "handoff doctor (test)", Kind: api.KindManual, Status: api.StatusCancelled,
			CreatedAt: now, ExpiresAt: now,
			Task: "This is a test message from handoff doctor. Requests from agents will arrive here. There is nothing to do.",
		},
	})
	if err != nil {
		text, fix := splitFix(err.Error())
		return problem(fmt.Sprintf("could not reach %s: %s", to, text), cmp.Or(fix, to.fix(cfg)))
	}
	return fine("sent to " + to.String())
}
