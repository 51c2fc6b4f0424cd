package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

func requestsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "requests",
		Short: "See what is waiting, cancel a request, or send its callback again",
		Long: `See what is waiting, cancel a request, or send its callback again. These commands
work beside a running relay. None shows a code or a link, and none can answer.`,
		Example: `  handoff requests list
  handoff requests show "$REQUEST_ID"`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(requestsListCommand(), requestsShowCommand(), requestsCancelCommand(), requestsResendCommand())
	return cmd
}

func oneRequest(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("give the id of one request, from handoff requests list, as in: %s ID", cmd.CommandPath())
	}
	return nil
}

func requestsCancelCommand() *cobra.Command {
	return changeRequest(&cobra.Command{
		Use:     "cancel ID",
		Short:   "Cancel an open request, which tells its agent not to go ahead",
		Example: `  handoff requests cancel "$REQUEST_ID"`,
	}, (*relay.Operator).Cancel, "Cancelled %s.\n")
}

func requestsResendCommand() *cobra.Command {
	return changeRequest(&cobra.Command{
		Use:   "resend ID",
		Short: "Send a request's latest callback again",
		Long: `Send a request's latest callback again, with the same webhook-id and body. A
running relay sends it at once, and a stopped one when it starts.`,
		Example: `  handoff requests resend "$REQUEST_ID"`,
	}, (*relay.Operator).Resend, "Queued the callback for the relay to send now. To see how it went: handoff requests show %s\n")
}

// changeRequest makes cmd apply change to the named request, then print done with its id.
func changeRequest(cmd *cobra.Command, change func(*relay.Operator, context.Context, string) error, done string) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print the request afterwards, as show does")
	cmd.Args = oneRequest
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return withRelay(cmd, func(r *relay.Relay) error {
			if err := change(r.Operator(), cmd.Context(), args[0]); err != nil {
				return err
			}
			if *asJSON {
				return showRequest(cmd, r, args[0], true)
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), done, args[0])
			return err
		})
	}
	return cmd
}
