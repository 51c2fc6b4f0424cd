package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/cmd/internal/agent/client"
	"github.com/handoff/handoff/cmd/internal/agent/hook"
)

// hookFlags are the flags of the hook, which connect and run pass on to it.
type hookFlags struct {
	ttl    durationFlag
	onStop stopMode
}

func (f *hookFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.ttl, "ttl", "how long a person has, if asked")
	cmd.Flags().Var(&f.onStop, "on-stop", "when the agent stops, post its last message, or ask what it should do next")
	_ = cmd.RegisterFlagCompletionFunc("on-stop", cobra.FixedCompletions([]string{"notify", "ask"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (f *hookFlags) setup(c *client.Client) (hook.Setup, error) {
	program, err := os.Executable()
	return hook.Setup{Program: program, URL: c.URL, TTL: f.ttl.Duration, OnStop: string(f.onStop)}, err
}

// A stopMode is the value of --on-stop.
type stopMode string

func (*stopMode) Type() string { return "notify|ask" }

func (m *stopMode) String() string { return string(*m) }

func (m *stopMode) Set(text string) error {
	if text != "notify" && text != "ask" {
		return errors.New("give notify or ask")
	}
	*m = stopMode(text)
	return nil
}
