package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/agent/trial"
	"github.com/handoff/handoff/cmd/internal/terminal"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/history"
)

// A teamReport is a week, with where it was sent.
type teamReport struct {
	history.Week
	Deliveries []api.Delivery `json:"deliveries,omitempty"`
}

func reportCommand() *cobra.Command {
	var since, route string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Sum up the week across keys, and send that to a route",
		Long: `Sum up the last seven days across keys: how often agents needed a person, how
fast people answered, how many tool calls needed nobody, and the commonest
reasons for asking, with the policy entries that would end them.

--send queues the summary as a notice from the relay, which a running relay sends.`,
		Example: `  handoff report
  handoff report --since 30d --send ops`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			from, err := terminal.ParseTime(since, time.Now())
			if err != nil {
				return exitError{fmt.Errorf("--since: %w", err), exitUsage}
			}
			send := cmd.Flags().Changed("send")
			return withGroups(cmd, send, func(r *relay.Relay) (err error) {
				var report teamReport
				if send {
					report.Week, report.Deliveries, err = r.Operator().SendReport(cmd.Context(), from, route)
				} else {
					report.Week, err = r.Operator().Week(cmd.Context(), from)
				}
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(cmd.OutOrStdout(), report)
				}
				return report.print(cmd.OutOrStdout())
			})
		},
	}
	cmd.Flags().StringVar(&since, "since", "7d", "start at this `TIME`: a duration ago, a date or RFC 3339")
	cmd.Flags().StringVar(&route, "send", "", "also send the summary to this `ROUTE` of the config")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON object")
	return cmd
}

func (r teamReport) print(w io.Writer) error {
	var text strings.Builder
	fmt.Fprintln(&text, terminal.Inert(r.Summary))
	if len(r.Reasons) > 0 {
		fmt.Fprintln(&text, "\nWhy tool calls asked, and what would end that. Add to a key's policy only what you trust:")
	}
	for _, reason := range r.Reasons {
		fmt.Fprintf(&text, "\n%7d  %s, %s: %s\n", reason.Count, reason.Key, terminal.Inert(reason.Tool), terminal.Inert(reason.Why))
		for line := range strings.Lines(trial.PolicyLines(reason)) {
			fmt.Fprintf(&text, "%11s%s", "", line)
		}
	}
	if len(r.Deliveries) > 0 {
		fmt.Fprintln(&text, "\nThe summary is queued, and a running relay sends it to:")
	}
	for _, d := range r.Deliveries {
		fmt.Fprintf(&text, "  %s via %s\n", d.To, d.Via)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
