package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/agent/client"
	"github.com/handoff/handoff/cmd/internal/terminal"
	"github.com/handoff/handoff/relay/api"
)

func notifyCommand() *cobra.Command {
	var notice api.Notice
	cmd := &cobra.Command{
		Use:   "notify TEXT",
		Short: "Tell people something that needs no answer",
		Long: `Send a notice to the key's route, or under a request. Reads $HANDOFF_URL and $HANDOFF_KEY.

Exits 0 once the relay has stored it, and 2 on an error or if it goes to nobody.`,
		Example: `  handoff notify "The nightly import has finished"
  handoff notify "Deployed" --request "$(jq -r .request_id result.json)"`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the text as one argument, in quotes")
			}
			if cmd.Flag("request").Changed && notice.RequestID == "" {
				return errors.New("--request is empty; give a request's id, or leave it out to tell the key's route")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			notice.Text = args[0]
			if err := notify(cmd.Context(), notice); err != nil {
				return exitError{err, exitNotAsked}
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&notice.RequestID, "request", "", "post it under the prompts of the request with this `ID`")
	return cmd
}

func notify(ctx context.Context, notice api.Notice) error {
	c, err := client.FromEnv()
	if err != nil {
		return err
	}
	return mustBeTold(c.Notify(ctx, notice))
}

// mustBeTold fails unless a notice is on its way to somebody.
func mustBeTold(result api.Notified, err error) error {
	if err == nil && !result.Queued() {
		err = errors.New(terminal.Inert(result.Next + failedDeliveries(api.Result{Deliveries: result.Deliveries})))
	}
	return err
}
