package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/input"
	"github.com/handoff/handoff/relay/api"
	"github.com/handoff/handoff/relay/receipt"
	"github.com/handoff/handoff/relay/text/words"
)

// A durationFlag takes a length of time as the config does, days included.
type durationFlag struct {
	time.Duration
	limit bool
}

// timeLimit is a durationFlag within the range of a request's life.
func timeLimit(fallback time.Duration) durationFlag { return durationFlag{fallback, true} }

func (*durationFlag) Type() string { return "duration" }

func (f *durationFlag) Set(text string) (err error) {
	if f.Duration, err = words.ParseDuration(text); err != nil {
		return fmt.Errorf("%q %w", text, err)
	}
	if f.limit && (f.Duration < time.Second || f.Duration > api.MaxTTL) {
		return errors.New("give between 1s and 7d")
	}
	return nil
}

func (f *durationFlag) String() string {
	if f.Duration == 0 {
		return "0" // which help leaves out
	}
	return f.Duration.String()
}

// oneOf accepts a command line that names exactly one of the command's ValidArgs.
func oneOf(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && slices.Contains(cmd.ValidArgs, args[0]) {
			return nil
		}
		if len(cmd.ValidArgs) == 1 {
			return fmt.Errorf("name the %s, which can only be %s", what, cmd.ValidArgs[0])
		}
		return fmt.Errorf("name one %s: %s", what, words.Or(cmd.ValidArgs))
	}
}

// readAction returns the object that --action names, and nil only if the flag
// is absent: an unset variable or an empty file must not unbind an approval.
func readAction(cmd *cobra.Command) ([]byte, error) {
	flag := cmd.Flag("action")
	if !flag.Changed {
		return nil, nil
	}
	action, err := input.Text(cmd.Context(), cmd.InOrStdin(), flag.Value.String())
	if err != nil {
		return nil, fmt.Errorf("cannot read --action: %w", err)
	}
	if _, err := receipt.HashAction(action); err != nil {
		return nil, fmt.Errorf("--action %s %w", flag.Value, err)
	}
	return action, nil
}
