package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

const (
	demoTask   = "Deploy checkout v2.4.1 to production? (This is a demo: nothing will be deployed.)"
	demoAction = `{"service":"checkout","version":"2.4.1","env":"production"}`

	demoNextSteps = `
That is the whole round trip. Next, get requests where you already are:

   Slack     docs/slack.md
   Discord   docs/discord.md

Then run "handoff serve". It prints a key, and how to connect your agent.
`
)

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try one whole approval, with no set-up",
		Long: `Start a throwaway relay, have a pretend agent ask it for an approval, and answer
in your browser. It needs no account, reads no config and leaves nothing behind.`,
		Example: "  handoff demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := demo(cmd.Context(), cmd.OutOrStdout())
			if cmd.Context().Err() != nil {
				fmt.Fprintln(cmd.OutOrStdout(), "\nStopped. The demo's relay and its data are gone.")
				return nil
			}
			return err
		},
	}
}

func demo(ctx context.Context, out io.Writer) (err error) {
	stage, err := startDemoStage(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stage.stop()) }()
	fmt.Fprintf(out, "1. A throwaway relay is running at %s.\n\n", stage.url)

	agent, err := connectDemoAgent(ctx, stage.url, stage.key.Key)
	if err != nil {
		return err
	}
	defer agent.Close()
	result, err := agent.call(ctx, "request_human", relay.Ask{
		Kind: relay.KindApproval, Task: demoTask, Action: json.RawMessage(demoAction), CallbackURL: stage.callbackURL,
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "2. An agent, %s, calls the MCP tool request_human:\n\n   %s\n\n", stage.key.Name, strings.Replace(demoTask, " (", "\n   (", 1))

	link, err := stage.links.next(ctx, "the link")
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "3. You decide. Open this link, which the agent never sees:\n\n   %s\n\n   Waiting for your answer (Ctrl-C quits)...\n\n", link)
	for result.Status == relay.StatusPending {
		if result, err = agent.call(ctx, "check_request", relay.Check{RequestID: result.RequestID, WaitSeconds: 45}); err != nil {
			return err
		}
	}
	fmt.Fprint(out, "4. The agent's wait ends, and it reads:\n\n")
	printDemoResult(out, result)

	callback, err := stage.callbacks.next(ctx, "the callback")
	if err != nil {
		return err
	}
	event, err := callback.verify(stage.key.SigningSecret)
	if err != nil {
		return fmt.Errorf("verify the callback: %w", err)
	}
	fmt.Fprintf(out, "\n5. Its callback URL gets the news too:\n\n   %s, signature verified (Standard Webhooks)\n", event)
	fmt.Fprint(out, demoNextSteps)
	stage.linger(ctx)
	return nil
}

func printDemoResult(out io.Writer, result relay.Result) {
	fmt.Fprintf(out, "   status    %s\n", result.Status)
	if result.Note != "" {
		fmt.Fprintf(out, "   note      %q\n", result.Note)
	}
	if result.Receipt != "" {
		fmt.Fprintf(out, "   receipt   %.16s... (signed proof of this exact action)\n", result.Receipt)
	}
	fmt.Fprintf(out, "   next      %s\n", result.Next)
}
