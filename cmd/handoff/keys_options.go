package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/handoff/handoff/relay"
)

// keyFlags are a key's settings as the command line gives them. The relay
// fills in whatever is left unset.
type keyFlags struct {
	settings   relay.KeyOptions
	policyFile string
}

func (f *keyFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.settings.Plan, "plan", "", "the `PLAN`: pro, or free, whose requests reach nobody")
	flags.StringVar(&f.settings.Route, "route", "", "send its requests along this `ROUTE` of the config")
	// Not a slice flag, which would split a URL at its commas.
	flags.StringArrayVar(&f.settings.AllowNotify, "allow-notify", nil, "let it send a one-tap link to this `TARGET`, a webhook URL or an email address; repeatable")
	flags.StringSliceVar(&f.settings.AllowSites, "allow-site", nil, "confine its 2fa_code and sign_in requests to this `HOST`; repeatable")
	flags.StringVar(&f.policyFile, "policy", "", "enforce the policy in this JSON `FILE`")
}

// options turns a flag with an empty value into an empty setting, which clears.
func (f *keyFlags) options(cmd *cobra.Command) (relay.KeyOptions, error) {
	options := f.settings
	options.AllowNotify = slices.DeleteFunc(options.AllowNotify, func(target string) bool { return target == "" })
	if f.policyFile == "" {
		if cmd.Flags().Changed("policy") {
			options.Policy = []byte{}
		}
		return options, nil
	}
	var err error
	if options.Policy, err = os.ReadFile(f.policyFile); err != nil {
		return options, fmt.Errorf("cannot read the policy: %w", err)
	}
	// The relay would take this for no policy, which nobody who names a file wants.
	if len(options.Policy) == 0 {
		return options, fmt.Errorf("the policy file %s is empty; write a policy in it, or leave out --policy", f.policyFile)
	}
	return options, nil
}

// checkChange refuses an update that would change nothing.
func (f *keyFlags) checkChange(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case given("plan") && f.settings.Plan == "":
		return errors.New("a key always has a plan; give --plan pro or --plan free")
	case given("route") && f.settings.Route == "":
		return errors.New("a key always has a route; give one, such as --route default")
	case !slices.ContainsFunc([]string{"plan", "route", "allow-notify", "allow-site", "policy"}, given):
		return errors.New("say what to change, with --plan, --route, --allow-notify, --allow-site or --policy")
	}
	return nil
}

func printCredentials(w io.Writer, c relay.Credentials, baseURL string) error {
	_, err := fmt.Fprintf(w, `Made the key %q. Save it now, as it cannot be shown again:

  export HANDOFF_URL=%s
  export HANDOFF_KEY=%s

Its callbacks are signed with this secret:

  %s

To connect Claude Code:

  claude mcp add --transport http handoff %[2]s/mcp --header "Authorization: Bearer $HANDOFF_KEY"

Any other MCP client takes the same URL and header.
`, c.Name, baseURL, c.Key, c.SigningSecret)
	return err
}
