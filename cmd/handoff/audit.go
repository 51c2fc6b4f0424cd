package main

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

func auditCommand() *cobra.Command {
	var filter relay.AuditFilter
	var since durationFlag
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show who asked, who answered, and when",
		Long: `Show the audit trail, oldest first, with times in UTC.

It holds nothing that an agent wrote, and it outlasts the requests themselves.`,
		Example: `  handoff audit --since 7d
  handoff audit --request "$REQUEST_ID" --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Flags().Changed("since") {
				filter.Since = time.Now().Add(-since.Duration)
			}
			return withRelay(cmd, func(r *relay.Relay) error {
				events := r.Audit(cmd.Context(), filter)
				if asJSON {
					return printAuditLines(cmd.OutOrStdout(), events)
				}
				return printAuditTable(cmd.OutOrStdout(), events)
			})
		},
	}
	cmd.Flags().StringVar(&filter.RequestID, "request", "", "show only the events of the request with this `ID`")
	cmd.Flags().Var(&since, "since", "go back only this far, such as 90m or 7d")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines")
	return cmd
}

func printAuditLines(w io.Writer, events iter.Seq2[relay.AuditEvent, error]) error {
	for event, err := range events {
		if err != nil {
			return err
		}
		if err := printJSON(w, event); err != nil {
			return err
		}
	}
	return nil
}

func printAuditTable(w io.Writer, events iter.Seq2[relay.AuditEvent, error]) error {
	// A table is held in memory until it is flushed, and the trail has no bound.
	const rowsAtOnce = 5000
	table := newTable(w)
	fmt.Fprintln(table, "TIME\tEVENT\tKEY\tREQUEST\tDETAILS")
	rows := 0
	for e, err := range events {
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.At.Format(time.RFC3339), e.Event, e.Key, cmp.Or(e.RequestID, "-"), auditDetails(e))
		if rows++; rows%rowsAtOnce == 0 {
			if err := table.Flush(); err != nil {
				return err
			}
		}
	}
	return table.Flush()
}

func auditDetails(e relay.AuditEvent) string {
	var details []string
	add := func(format, value string) {
		if value != "" {
			details = append(details, fmt.Sprintf(format, value))
		}
	}
	add("by %s", e.Person)
	add("via %s", e.Via)
	add("rule %q", e.Rule)
	add("action %.12s", e.ActionSHA256)
	return cmp.Or(strings.Join(details, " "), "-")
}
