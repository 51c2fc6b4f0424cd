package slack

import (
	"context"
	"time"

	"github.com/handoff/handoff/relay/background"
)

// followUpTimeout bounds what is said to a person after an acknowledgement.
const followUpTimeout = time.Minute

// retryRateLimited repeats a call for as long as Slack asks for a wait. It is for the
// calls that the relay does not retry one by one.
func retryRateLimited(ctx context.Context, call func() error) error {
	for {
		err := call()
		if err == nil {
			return nil
		}
		if wait := explain(err, botTokenSetting).wait; wait == 0 || !background.Sleep(ctx, wait) {
			return err
		}
	}
}

// followUp makes a call whose failure loses no answer, and so is only logged.
func (b *Bot) followUp(ctx context.Context, what string, call func(context.Context) error) {
	limited, cancel := context.WithTimeout(ctx, followUpTimeout)
	defer cancel()
	if err := retryRateLimited(limited, func() error { return call(limited) }); err != nil && ctx.Err() == nil {
		b.log.Warn("could not "+what, "error", b.failed(err))
	}
}
