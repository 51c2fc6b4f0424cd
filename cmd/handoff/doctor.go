package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

// lateGrace lets a check that has run out of time hand in what it has found.
const lateGrace = time.Second

func doctorCommand() *cobra.Command {
	var send bool
	timeout := lifetime{20 * time.Second}
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long: `Check the config, the database, the keys, the links, and each channel's tokens,
scopes and people. It works beside a running relay, and prints no secret.

Some faults, such as closed DMs, show only when a message is sent. --send sends a
test message, which needs no answer, to every place that a route reaches.

It exits 1 if there is a problem, and 0 if there are only warnings.`,
		Example: `  handoff doctor
  handoff doctor --send`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			report := doctorReport{w: cmd.OutOrStdout()}
			cfg, err := loadConfig(cmd)
			if err != nil {
				report.section("Config", configMistakes(err))
				return report.verdict()
			}
			checks := setUpChecks(cfg)
			if send {
				checks = append(checks, checkup{"Test messages", func(ctx context.Context) []relay.Finding { return sendTests(ctx, cfg) }})
			}
			results := make([]func() []relay.Finding, len(checks))
			for i, c := range checks {
				results[i] = c.start(cmd.Context(), timeout.Duration)
			}
			for i, c := range checks {
				findings := results[i]()
				if cmd.Context().Err() != nil {
					return context.Cause(cmd.Context())
				}
				report.section(c.title, findings)
			}
			return report.verdict()
		},
	}
	cmd.Flags().BoolVar(&send, "send", false, "also send a test message to every person, channel and webhook")
	cmd.Flags().Var(&timeout, "timeout", "how long the checks may take")
	return cmd
}

// A checkup is one section of the report. It needs no other to have passed.
type checkup struct {
	title string
	run   func(context.Context) []relay.Finding
}

// start runs the check in the background, and returns a function that waits for
// its findings. A check that is stuck is left behind.
func (c checkup) start(ctx context.Context, timeout time.Duration) func() []relay.Finding {
	found := make(chan []relay.Finding, 1)
	go func() {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		found <- c.run(ctx)
	}()
	result := make(chan []relay.Finding, 1)
	go func() {
		select {
		case findings := <-found:
			result <- findings
		case <-time.After(timeout + lateGrace):
			result <- []relay.Finding{problem("this check did not finish in "+timeout.String(), "look for what holds it up, or raise --timeout")}
		}
	}()
	return func() []relay.Finding { return <-result }
}

func fine(text string) relay.Finding { return relay.Finding{Text: text} }

func warning(text, fix string) relay.Finding {
	return relay.Finding{Severity: relay.Warning, Text: text, Fix: fix}
}

func problem(text, fix string) relay.Finding {
	return relay.Finding{Severity: relay.Problem, Text: text, Fix: fix}
}

// A doctorReport prints findings, and keeps count.
type doctorReport struct {
	w                  io.Writer
	warnings, problems int
}

func (r *doctorReport) section(title string, findings []relay.Finding) {
	const indent = "           "
	hang := strings.NewReplacer("\n", "\n"+indent).Replace
	fmt.Fprintln(r.w, title)
	for _, f := range findings {
		mark := "ok"
		switch f.Severity {
		case relay.Warning:
			mark = "warning"
			r.warnings++
		case relay.Problem:
			mark = "PROBLEM"
			r.problems++
		}
		fmt.Fprintf(r.w, "  %-7s  %s\n", mark, hang(f.Text))
		if f.Fix != "" {
			fmt.Fprintf(r.w, "%sfix: %s\n", indent, hang(f.Fix))
		}
	}
	fmt.Fprintln(r.w)
}

func (r *doctorReport) verdict() error {
	if r.problems > 0 {
		return fmt.Errorf("found %s and %s", counted(r.problems, "problem"), counted(r.warnings, "warning"))
	}
	_, err := fmt.Fprintf(r.w, "Found no problems and %s.\n", counted(r.warnings, "warning"))
	return err
}

func counted(n int, noun string) string {
	switch n {
	case 0:
		return "no " + noun + "s"
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
