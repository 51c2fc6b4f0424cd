package main

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/terminal"
	"github.com/handoff/handoff/relay"
	"github.com/handoff/handoff/relay/history"
)

func auditCommand() *cobra.Command {
	var filter history.AuditFilter
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show who asked, who answered, and when",
		Long: `Show the audit trail, oldest first, with times in UTC.

It holds nothing that an agent wrote, and it outlasts the requests themselves.
While retention lasts, --full adds what each request or tool call was.`,
		Example: `  handoff audit --since 7d
  handoff audit --key deploy-bot --since 2026-03-01 --until 2026-04-01 --full
  handoff audit --request "$REQUEST_ID" --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withRelay(cmd, func(r *relay.Relay) error {
				noteUnknownKey(cmd, r, filter.Key)
				events := r.Operator().Audit(cmd.Context(), filter)
				if asJSON {
					return printAuditLines(cmd.OutOrStdout(), events)
				}
				return printAuditTable(cmd.OutOrStdout(), events)
			})
		},
	}
	cmd.Flags().StringVar(&filter.RequestID, "request", "", "show only the events of the request with this `ID`")
	cmd.Flags().StringVar(&filter.Key, "key", "", "show only the events of the key with this `NAME`")
	cmd.Flags().StringVar(&filter.Person, "person", "", "show only the events of the person with this `NAME`")
	cmd.Flags().Var((*terminal.TimeFlag)(&filter.Since), "since", "start at this time: 90m or 7d ago, a date, or RFC 3339")
	cmd.Flags().Var((*terminal.TimeFlag)(&filter.Until), "until", "stop before this time")
	cmd.Flags().BoolVar(&filter.Full, "full", false, "add the task and action, or the tool and a summary")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON Lines")
	return cmd
}

func printAuditLines(w io.Writer, events iter.Seq2[history.AuditEvent, error]) error {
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

func printAuditTable(w io.Writer, events iter.Seq2[history.AuditEvent, error]) error {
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

func auditDetails(e history.AuditEvent) string {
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
	add("%s", e.Changes)
	add("task %q", e.Task)
	if e.Action != nil {
		add("%s", string(*e.Action))
	}
	add("tool %q", e.Tool)
	add("%s", e.Summary)
	return terminal.Inert(cmp.Or(strings.Join(details, " "), "-"))
}
